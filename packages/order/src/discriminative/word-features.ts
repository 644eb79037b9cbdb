import { NO_WORD, toSentences, Vocabulary, type Sentences } from '@noisy-channel/corpus';
import type { Lexicon } from '../lexicon.js';
import { LONGEST_SUFFIX, shapeOf, suffixOf } from '../spelling.js';

/** The feature of a sentence's bounds, and of a word that has no feature of its own. */
export const BOUNDARY_FEATURE = 0;
const UNSEEN_FEATURE = 1;

const MAX_OWN_FEATURES = 30_000;
/** Any other feature is kept if this many different words have it. */
const LEAST_WORDS = 4;
const PREFIX = 4;

function sharedFeatures(word: string, wordClass: number | undefined): string[] {
  const names = [`shape ${shapeOf(word)}`];
  names.push(`prefix ${Array.from(word.toLowerCase()).slice(0, PREFIX).join('')}`);
  for (let length = 1; length <= LONGEST_SUFFIX && length < word.length; length++) {
    names.push(`suffix ${suffixOf(word, length)}`);
  }
  if (wordClass !== undefined) names.push(`class ${wordClass}`);
  return names;
}

/** The rows of embeddings that make up a word; without its own if it is to pass as `unseen`. */
export function featuresOf(
  features: Vocabulary,
  word: string,
  wordClass: number | undefined,
  unseen: boolean = false,
): number[] {
  const own = unseen ? NO_WORD : features.idOf(`word ${word}`);
  const shared = sharedFeatures(word, wordClass).map((name) => features.idOf(name));
  return [own === NO_WORD ? UNSEEN_FEATURE : own, ...shared.filter((id) => id !== NO_WORD)];
}

export interface WordFeatures {
  features: Vocabulary;
  /** Two lists for each word: as it is, and as it would be had training not seen it. */
  lists: Sentences;
}

export function learnFeatures(
  lexicon: Lexicon,
  counts: Float64Array,
  classOf: Int32Array | undefined,
): WordFeatures {
  const words = Array.from(counts, (_, id) => lexicon.words.word(id));
  const features = new Vocabulary(['boundary', 'unseen']);
  const repeated = [...counts.keys()].filter((id) => counts[id] > 1);
  repeated.sort((a, b) => counts[b] - counts[a] || a - b);
  for (const id of repeated.slice(0, MAX_OWN_FEATURES)) features.add(`word ${words[id]}`);

  const support = new Map<string, number>();
  words.forEach((word, id) => {
    for (const name of sharedFeatures(word, classOf?.[id])) {
      support.set(name, (support.get(name) ?? 0) + 1);
    }
  });
  for (const [name, count] of support) if (count >= LEAST_WORDS) features.add(name);

  const lists = words.flatMap((word, id) => [
    featuresOf(features, word, classOf?.[id]),
    featuresOf(features, word, classOf?.[lexicon.spellingOf(word)], true),
  ]);
  return { features, lists: toSentences(lists) };
}
