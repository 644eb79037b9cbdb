import type { Store } from '@noisy-channel/core';
import { arrayOf, makePart, messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { TextProfileInfo } from '@noisy-channel/schema/corpus/v1/text_profile';
import { Corpus } from '../corpus.js';
import { countSentences, type Sentences } from '../sentences.js';
import { shardCorpus } from '../shards.js';
import { NO_WORD, Vocabulary } from '../vocabulary.js';
import { endsSentence, isCapitalized, isWord } from './token-kinds.js';

/** A short word counts as an abbreviation if this share of its uses has a stop inside a line. */
const ABBREVIATION_SHARE = 0.8;
const MAX_ABBREVIATION_LENGTH = 6;

/** What a corpus teaches about how its language is typed: letter case and abbreviations. */
export class TextProfile {
  private constructor(
    private readonly lowercased: Vocabulary,
    /** The usual spelling of each lowercased word, under the same id. */
    private readonly spellings: Vocabulary,
    private readonly abbreviations: Uint8Array,
    /** Whether most sentences start with a capital. */
    readonly capitalizes: boolean,
  ) {}

  /** Learns from tokenised text that still has its letter case. */
  static learn(corpus: Corpus): TextProfile {
    const words = wordsOf(corpus.vocabulary);
    const { initial, beforeStop } = countPositions(corpus, words);
    const counts = corpus.wordCounts;
    const lowercased = new Vocabulary();
    const usage: { spelling: string; evidence: number; uses: number; stops: number }[] = [];
    let capitalLead = 0;
    words.forEach((word, id) => {
      if (!isWord(word)) return;
      const entry = (usage[lowercased.add(word.toLowerCase())] ??= {
        spelling: word,
        evidence: -1,
        uses: 0,
        stops: 0,
      });
      // A capital at the start of a sentence says nothing about the word.
      const evidence = counts[id] - (isCapitalized(word) ? initial[id] : 0);
      if (evidence > entry.evidence) Object.assign(entry, { spelling: word, evidence });
      entry.uses += counts[id];
      entry.stops += beforeStop[id];
      capitalLead += isCapitalized(word) ? initial[id] : -initial[id];
    });
    const abbreviations = Uint8Array.from(usage, ({ spelling, uses, stops }) =>
      Number(
        spelling.length <= MAX_ABBREVIATION_LENGTH &&
          stops >= ABBREVIATION_SHARE * uses &&
          (stops > 1 || looksAbbreviated(spelling)),
      ),
    );
    const spellings = new Vocabulary(usage.map(({ spelling }) => spelling));
    return new TextProfile(lowercased, spellings, abbreviations, capitalLead > 0);
  }

  static fromPart(part: ModelPart): TextProfile {
    return new TextProfile(
      Vocabulary.fromPart(partOf(part, 'lowercased')),
      Vocabulary.fromPart(partOf(part, 'spellings')),
      arrayOf(part, 'abbreviations', Uint8Array),
      messageOf(part, TextProfileInfo).capitalizes,
    );
  }

  toPart(): ModelPart {
    const { capitalizes, abbreviations, lowercased, spellings } = this;
    const parts = { lowercased: lowercased.toPart(), spellings: spellings.toPart() };
    return makePart(TextProfileInfo, { capitalizes }, { abbreviations }, parts);
  }

  /** The word as it is mostly written inside a sentence; an unseen word as it is. */
  usualSpelling(word: string): string {
    const id = this.lowercased.idOf(word.toLowerCase());
    return id === NO_WORD ? word : this.spellings.word(id);
  }

  isAbbreviation(word: string): boolean {
    if (/^\p{Nd}{1,2}$|^\p{Lu}$/u.test(word)) return true;
    const id = this.lowercased.idOf(word.toLowerCase());
    return id === NO_WORD ? looksAbbreviated(word) : this.abbreviations[id] === 1;
  }

  /** Gives the first word of each sentence its usual spelling. */
  truecase(tokens: readonly string[]): string[] {
    let starting = true;
    return tokens.map((token) => {
      const initial = starting && isWord(token);
      starting = endsSentence(token) || (starting && !initial);
      return initial ? this.usualSpelling(token) : token;
    });
  }

  /** {@link truecase} for a whole corpus. The result has a vocabulary of its own. */
  truecaseCorpus(corpus: Corpus, store: Store): Corpus {
    const words = wordsOf(corpus.vocabulary);
    const result = new Corpus(corpus.name, new Vocabulary(), store);
    // For each old id, its new one inside a sentence and at the start, found on first use.
    const newIds = new Int32Array(2 * words.length).fill(NO_WORD);
    for (const [{ tokens, offsets }, initial] of withInitials(corpus, words)) {
      const recased = tokens.map((id, at) => {
        const slot = 2 * id + initial[at];
        if (newIds[slot] !== NO_WORD) return newIds[slot];
        return (newIds[slot] = result.vocabulary.add(
          initial[at] ? this.usualSpelling(words[id]) : words[id],
        ));
      });
      result.append({ tokens: recased, offsets });
    }
    return result;
  }
}

/** The guess for a word with no record, such as a title before a name. */
function looksAbbreviated(word: string): boolean {
  return /^\p{Lu}\p{Ll}{1,2}$/u.test(word);
}

function wordsOf(vocabulary: Vocabulary): string[] {
  return Array.from({ length: vocabulary.size }, (_, id) => vocabulary.word(id));
}

/** How often each word starts a sentence, and how often it has a full stop inside a line. */
function countPositions(
  corpus: Corpus,
  words: readonly string[],
): Record<'initial' | 'beforeStop', Float64Array> {
  const [initial, beforeStop] = [new Float64Array(words.length), new Float64Array(words.length)];
  const isStop = Uint8Array.from(words, (word) => Number(/^\.￭?$/.test(word)));
  for (const [sentences, starts] of withInitials(corpus, words)) {
    const { tokens, offsets } = sentences;
    for (let line = 0; line < countSentences(sentences); line++) {
      for (let at = offsets[line]; at < offsets[line + 1]; at++) {
        initial[tokens[at]] += starts[at];
        if (at + 2 < offsets[line + 1]) beforeStop[tokens[at]] += isStop[tokens[at + 1]];
      }
    }
  }
  return { initial, beforeStop };
}

/** The corpus a shard at a time, with a flag on the first word of each sentence. */
function* withInitials(
  corpus: Corpus,
  words: readonly string[],
): Generator<[Sentences, Uint8Array]> {
  const wordFlags = Uint8Array.from(words, (word) => Number(isWord(word)));
  const endFlags = Uint8Array.from(words, (word) => Number(endsSentence(word)));
  for (const shard of shardCorpus(corpus, { least: 2 ** 18, most: 2 ** 18 })) {
    const sentences = shard.load();
    const { tokens, offsets } = sentences;
    const initial = new Uint8Array(tokens.length);
    for (let line = 0; line < countSentences(sentences); line++) {
      for (let at = offsets[line], starting = 1; at < offsets[line + 1]; at++) {
        initial[at] = starting & wordFlags[tokens[at]];
        starting = endFlags[tokens[at]] | (starting ^ initial[at]);
      }
    }
    yield [sentences, initial];
  }
}
