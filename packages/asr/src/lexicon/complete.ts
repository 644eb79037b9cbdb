import { Runner } from '@noisy-channel/core';
import { counted, listSome, type OnWarning } from '../messages.js';
import type { SpeechModel } from '../model/speech-model.js';
import { isSpelledOut, lettersOf, spellOut } from './letters.js';
import { Lexicon, type Pronunciation } from './lexicon.js';

/** A smaller lexicon shows too little of how its language is spelled. */
const LEAST_WORDS_TO_LEARN_FROM = 1000;

export interface CompleteOptions {
  runner?: Runner;
  onWarning?: OnWarning;
}

async function guess(
  lexicon: Lexicon,
  words: string[],
  { runner = new Runner(), onWarning }: CompleteOptions,
): Promise<Pronunciation[]> {
  if (isSpelledOut(lexicon)) return spellOut(words);
  if (lexicon.words.size < LEAST_WORDS_TO_LEARN_FROM) return [];
  const { LetterToSound } = await import('./letter-to-sound.js');
  const rules = await LetterToSound.learn(lexicon, runner);
  const guesses = words
    .map((word) => ({ word, phones: rules.pronounce(word) }))
    .filter(({ phones }) => phones.length > 0);
  if (guesses.length > 0) {
    const list = listSome(guesses.map(({ word }) => word));
    onWarning?.(
      `guessed how to say ${counted(guesses.length, 'word')} from the lexicon's spellings: ${list}`,
    );
  }
  return guesses;
}

/** The lexicon with a pronunciation for each of these words that it lacks, where one can be guessed. */
export async function completeLexicon(
  lexicon: Lexicon,
  words: Iterable<string>,
  options: CompleteOptions = {},
): Promise<Lexicon> {
  const missing = [...new Set(words)].filter(
    (word) => lexicon.find(word).length === 0 && lettersOf(word).length > 0,
  );
  const guesses = missing.length > 0 ? await guess(lexicon, missing, options) : [];
  return guesses.length > 0 ? Lexicon.of([...lexicon, ...guesses]) : lexicon;
}

/** The model with a lexicon that covers its language model, as far as can be guessed. */
export async function pronounceVocabulary(
  model: SpeechModel,
  options: CompleteOptions = {},
): Promise<SpeechModel> {
  const { vocabulary } = model.languageModel;
  const words = Array.from({ length: vocabulary.size }, (_, word) => vocabulary.word(word));
  return { ...model, lexicon: await completeLexicon(model.lexicon, words, options) };
}
