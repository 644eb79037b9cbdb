import { NoisyError } from '@noisy-channel/core';
import { NO_WORD } from '@noisy-channel/corpus';
import type { LanguageModel } from '@noisy-channel/lm';
import type { Pronouncer } from '../lexicon/pronouncer.js';
import { counted, listSome, type OnWarning } from '../messages.js';
import { SILENCE } from '../model/phones.js';

/** One pronunciation of one word that can be recognised. */
export interface Entry {
  /** The language model's id or, for a word that it lacks, the lexicon's plus the model's size. */
  word: number;
  lmWord: number;
  phones: readonly number[];
  /** Joins the language model's natural log probability. */
  logProbability: number;
}

/** The first entry of every list. */
export const SILENCE_ENTRY = 0;
/** An entry's number fits beside a phone in 31 bits. */
export const ENTRY_BITS = 22;

const MARKER = /^<\/?(s|unk)>$/i;
/** ARPA files write "never" as a log10 probability of -99 or so. */
const IMPOSSIBLE = -90;

/** For each word of the language model, the lexicon's words that it may be. */
function matchWords(lm: LanguageModel, { lexicon }: Pronouncer): (readonly number[])[] {
  return Array.from(lm.vocabulary.idsIn(lexicon.words), (exact, word) => {
    if (word === lm.unknownWord || word === lm.beginOfSentence || word === lm.endOfSentence)
      return [];
    return exact === NO_WORD ? lexicon.find(lm.vocabulary.word(word)) : [exact];
  });
}

function reportLosses(
  lm: LanguageModel,
  pronouncer: Pronouncer,
  unspoken: number[],
  onWarning: OnWarning,
): void {
  const { missingPhones } = pronouncer;
  if (missingPhones.length > 0) {
    onWarning(
      `leaving out pronunciations with phones that the model lacks: ${listSome(missingPhones)}`,
    );
  }
  const unigram = (word: number): number => lm.score(lm.emptyState, word);
  const lost = unspoken
    .map((word) => ({ text: lm.vocabulary.word(word), score: unigram(word) }))
    .filter(({ text }) => !MARKER.test(text))
    .sort((a, b) => b.score - a.score)
    .map(({ text }) => text);
  if (lost.length === 0) return;
  onWarning(
    `${counted(lost.length, 'word')} of the language model cannot be recognised without a pronunciation: ${listSome(lost)}`,
  );
}

/**
 * Pairs a language model's words with their pronunciations, whatever their letter case. The
 * lexicon's other words share the probability of the unknown word.
 */
export function listEntries(
  lm: LanguageModel,
  pronouncer: Pronouncer,
  onWarning?: OnWarning,
): Entry[] {
  const { words } = pronouncer.lexicon;
  const entries: Entry[] = [
    { word: NO_WORD, lmWord: NO_WORD, phones: [SILENCE], logProbability: 0 },
  ];
  const add = (word: number, lmWord: number, ids: readonly number[], logShare: number): boolean => {
    const spoken = pronouncer.pronounceIds(ids);
    for (const { phones, logProbability } of spoken) {
      if (phones.length > 0)
        entries.push({ word, lmWord, phones, logProbability: logProbability + logShare });
    }
    return spoken.length > 0;
  };
  const matches = matchWords(lm, pronouncer);
  const unspoken = [...matches.keys()].filter((word) => !add(word, word, matches[word], 0));
  if (entries.length === 1) {
    throw new NoisyError(
      'bad-input',
      'no word of the language model has a pronunciation. Give a lexicon and a language model of the same language.',
    );
  }
  if (onWarning) reportLosses(lm, pronouncer, unspoken, onWarning);

  const matched = new Uint8Array(words.size);
  for (const ids of matches) for (const id of ids) matched[id] = 1;
  const others = [...matched.keys()].filter(
    (id) => matched[id] === 0 && !MARKER.test(words.word(id)),
  );
  if (lm.score(lm.emptyState, lm.unknownWord) > IMPOSSIBLE) {
    for (const id of others)
      add(lm.vocabulary.size + id, lm.unknownWord, [id], -Math.log(others.length));
  } else if (others.length > 0) {
    const list = listSome(others.map((id) => words.word(id)));
    onWarning?.(
      `the language model has no <unk>, and lacks ${counted(others.length, 'word')} of the lexicon: ${list}`,
    );
  }
  if (entries.length <= 2 ** ENTRY_BITS) return entries;
  throw new NoisyError(
    'limit',
    `there are more than ${2 ** ENTRY_BITS} pronunciations to search. Use a smaller vocabulary.`,
  );
}
