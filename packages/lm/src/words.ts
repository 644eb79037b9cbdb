import { hashPair, NoisyError } from '@noisy-channel/core';
import { HASH_START, hashByte, Vocabulary } from '@noisy-channel/corpus';

export const BEGIN = '<s>';
export const END = '</s>';
export const UNKNOWN = '<unk>';

/** The log10 probability that stands for zero, as in ARPA files. */
export const IMPOSSIBLE = -99;

/** A word shares 32 bits with a back-off offset. */
export const MAX_WORDS: number = 2 ** 24 - 1;

/** The ids of the three words that every model has. */
export interface Markers {
  begin: number;
  end: number;
  unknown: number;
}

export function markersOf(vocabulary: Vocabulary): Markers {
  const [begin, end, unknown] = [BEGIN, END, UNKNOWN].map((word) => vocabulary.idOf(word));
  return { begin, end, unknown };
}

/**
 * A model's vocabulary: the markers and the words that `keep` accepts, numbered in the order of
 * their hashes. Any context's words are then spread evenly, so a search can guess where one lies.
 */
export function modelVocabulary(
  source: Vocabulary,
  keep: (id: number) => boolean = () => true,
): Vocabulary {
  const words = new Vocabulary([UNKNOWN, BEGIN, END]);
  for (let id = 0; id < source.size; id++) if (keep(id)) copyWord(source, id, words);
  if (words.size > MAX_WORDS) {
    const problem = `there are ${words.size} different words, more than the limit of ${MAX_WORDS}`;
    throw new NoisyError('limit', `${problem}. Cap the vocabulary.`);
  }
  const idRange = MAX_WORDS + 1;
  const keys = new Float64Array(words.size).map((_, id) => hashOf(words, id) * idRange + id);
  const shuffled = new Vocabulary();
  for (const key of keys.sort()) copyWord(words, key % idRange, shuffled);
  return shuffled;
}

export function copyWord({ bytes, offsets }: Vocabulary, id: number, into: Vocabulary): number {
  return into.intern(bytes, offsets[id], offsets[id + 1]);
}

/** 29 bits, which leave a double room for the id. */
function hashOf({ bytes, offsets }: Vocabulary, id: number): number {
  let hash = HASH_START;
  for (let at = offsets[id]; at < offsets[id + 1]; at++) hash = hashByte(hash, bytes[at]);
  return hashPair(hash, 0) >>> 3;
}
