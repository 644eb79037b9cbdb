import type { Stored } from '@noisy-channel/core';
import type { Vocabulary } from '@noisy-channel/corpus';

// Models are built as tables whose contexts are sorted by their words from the newest back. All
// that smoothing needs to know about an n-gram (its siblings, its shorter forms, its extensions to
// the left) then shares the context's newest word, so each range of that word is a section that
// can be worked on alone. Tables are closed: with an n-gram they hold its prefix and its suffix.

/** The contexts of one length, and the entries (words) that follow each. */
export interface Level {
  /** Each context's oldest word. */
  firstWords: Int32Array;
  /** Each context without that word, as an index into the level below. */
  parents: Int32Array;
  /** Context `c` has the entries from `starts[c]` up to `starts[c + 1]`, sorted by word. */
  starts: Int32Array;
  words: Int32Array;
  /** Each entry's word after the parent context: an index into the level below, or the unigrams. */
  lower: Int32Array;
}

export type Contexts = Pick<Level, 'firstWords' | 'parents'>;

export interface CountLevel extends Level {
  counts: Int32Array;
}

export interface ModelLevel extends Level {
  /** For each entry; NaN if the model does not have it. */
  logProbabilities: Float32Array;
  /** For each context; NaN if it is no state, having neither an n-gram nor a weight. */
  backoffs: Float32Array;
}

export interface Section<L extends Level> {
  /** From contexts of one word up. */
  levels: L[];
  /**
   * A very frequent word is split over several sections by the word before it. All but the first
   * are `continued`: their first level only repeats that of the first.
   */
  continued: boolean;
}

/** What the rest of the model needs to know of one level of one section. */
export interface Outline {
  backoffs: Float32Array;
  /** The contexts up to `runEnds[i]` that are in no earlier run end in `runWords[i]`. */
  runWords: Int32Array;
  runEnds: Int32Array;
  /** How many of each run's contexts are states. */
  runStates: Int32Array;
  /** How many entries of the level below have each of these words. */
  usedWords: Int32Array;
  uses: Int32Array;
  ngrams: number;
  /** The n-grams that are not alone in their context. */
  listed: number;
}

/** What a model has besides its contexts. */
export interface Unigrams {
  vocabulary: Vocabulary;
  characters: boolean;
  /** The log10 probability of each word, with that of `<s>` as an ARPA file would give it. */
  unigrams: Float32Array;
}

/** A model in sections, which may lie on disk. */
export interface Tables extends Unigrams {
  sections: Stored<Section<ModelLevel>>[];
  /** By level, then by section. */
  outlines: Stored<Outline>[][];
}

/** A model in memory, in which each n-gram below the highest order is a context too. */
export interface WholeTables extends Unigrams {
  levels: ModelLevel[];
}

export function isPresent(value: number): boolean {
  return !Number.isNaN(value);
}
