import { withRoom } from '@noisy-channel/core';
import { NgramIndex } from './ngram-index.js';
import type { Unigrams, WholeTables } from './section.js';
import { sortLevels, type UnsortedLevel } from './sort-levels.js';
import { markStates } from './whole-tables.js';

/** An expected size may come from a damaged file, so room beyond this waits for the n-grams. */
const MOST_EXPECTED = 2 ** 26;

/** N-grams of one length, with their words end to end. */
export interface NgramBatch {
  count: number;
  words: Int32Array;
  logProbabilities: Float32Array;
  backoffs: Float32Array;
}

export function newBatch(length: number, capacity: number): NgramBatch {
  return {
    count: 0,
    words: new Int32Array(length * capacity),
    logProbabilities: new Float32Array(capacity),
    backoffs: new Float32Array(capacity),
  };
}

/** Makes tables of n-grams that come by rising length, but otherwise in any order. */
export class TableBuilder {
  /** Both by n-gram length less 2. The longest n-grams need no index. */
  private readonly levels: UnsortedLevel[];
  private readonly indices: NgramIndex[];

  /** @param expected About how many n-grams there will be of each length from 2. */
  constructor(
    private readonly unigrams: Unigrams,
    private readonly unigramBackoffs: Float32Array,
    expected: readonly number[],
  ) {
    const sizes = expected.map((size) => Math.min(size, MOST_EXPECTED));
    this.indices = sizes.slice(0, -1).map((size, depth) => new NgramIndex(depth + 2, size));
    this.levels = sizes.map((size) => ({
      ...newBatch(1, size),
      prefixes: new Int32Array(size),
      suffixes: new Int32Array(size),
    }));
  }

  add(length: number, { count, words, logProbabilities, backoffs }: NgramBatch): void {
    const level = this.levels[length - 2];
    const first = level.count;
    makeRoom(level, (level.count += count));
    level.logProbabilities.set(logProbabilities.subarray(0, count), first);
    const lastWords = level.words;
    for (let index = 0; index < count; index++) {
      lastWords[first + index] = words[(index + 1) * length - 1];
    }
    this.findShorter(length, words, 0, level.prefixes.subarray(first, first + count));
    this.findShorter(length, words, 1, level.suffixes.subarray(first, first + count));
    if (length - 2 === this.indices.length) return;
    level.backoffs.set(backoffs.subarray(0, count), first);
    this.indices[length - 2].add(words, count);
  }

  /** @param onDuplicate Gets the words of an n-gram that was added twice, and its later place. */
  finish(onDuplicate: (words: number[], place: number) => void = () => undefined): WholeTables {
    this.indices.length = 0;
    const levels = sortLevels(this.levels, this.unigramBackoffs, onDuplicate);
    return markStates({ ...this.unigrams, levels });
  }

  /** Numbers each n-gram without its last word (`skip` is 0) or without its first (1). */
  private findShorter(length: number, words: Int32Array, skip: number, into: Int32Array): void {
    if (length === 2) {
      for (let index = 0; index < into.length; index++) into[index] = words[2 * index + skip];
      return;
    }
    this.indices[length - 3].find(words, skip, length, into.length, into);
    for (let index = into.indexOf(-1); index >= 0; index = into.indexOf(-1, index + 1)) {
      const from = index * length + skip;
      into[index] = this.standIn(words.subarray(from, from + length - 1));
    }
  }

  /** Pruning can leave an n-gram without its prefix or suffix, which is then added as absent. */
  private standIn(words: Int32Array): number {
    const found = new Int32Array(1);
    this.indices[words.length - 2].find(words, 0, 0, 1, found);
    if (found[0] >= 0) return found[0];
    this.add(words.length, { count: 1, words, logProbabilities: ABSENT, backoffs: NO_WEIGHT });
    return this.levels[words.length - 2].count - 1;
  }
}

const ABSENT = Float32Array.of(NaN);
const NO_WEIGHT = Float32Array.of(0);

function makeRoom(level: UnsortedLevel, length: number): void {
  level.words = withRoom(level.words, length);
  level.prefixes = withRoom(level.prefixes, length);
  level.suffixes = withRoom(level.suffixes, length);
  level.logProbabilities = withRoom(level.logProbabilities, length);
  level.backoffs = withRoom(level.backoffs, length);
}
