import type { CountLevel } from '../tables/section.js';
import { WordSorter } from '../tables/word-sorter.js';
import * as fields from './window-buffer.js';

const { CONTEXT, ENTRY, PARENT, WEIGHT, WORD } = fields;

/** This many windows stay in the processor's cache through all their levels. */
const CHUNK_WINDOWS = 2048;

/** The n-grams of every length in a section's windows. */
export function countWindows(
  windows: fields.WindowBuffer,
  wordCount: number,
  begin: number,
): CountLevel[] {
  return new WindowCounter(windows, wordCount, begin).count();
}

interface GrowingLevel extends CountLevel {
  contextCount: number;
}

/**
 * Sorts the windows by their word once. For each level, stable sorts by one more context word and
 * then by the shorter context give the order of the tables. No loop branches on the data, which is
 * what makes this faster than splitting each context's windows by themselves.
 */
class WindowCounter {
  private readonly values: Int32Array;
  private readonly sorter: WordSorter;
  /** The windows, sorted by their context so far and then by word. */
  private readonly sorted: Int32Array;
  private readonly cursors: Int32Array;
  private readonly levels: GrowingLevel[];

  constructor(
    { values, count, stride, order }: fields.WindowBuffer,
    wordCount: number,
    private readonly begin: number,
  ) {
    const sorter = (this.sorter = new WordSorter(count, wordCount));
    for (let index = 0, at = 0; index < count; index++, at += stride) {
      sorter.items[index] = at;
      sorter.words[index] = values[at + ENTRY] = values[at + WORD];
      values[at + PARENT] = 0;
    }
    sorter.sort(0, count);
    this.values = values;
    this.sorted = sorter.items.slice();
    const room = (): Int32Array => new Int32Array(count + 1);
    this.cursors = room();
    this.levels = Array.from({ length: order - 1 }, () => ({
      contextCount: 0,
      firstWords: room(),
      parents: room(),
      starts: room(),
      words: room(),
      lower: room(),
      counts: room(),
    }));
  }

  count(): CountLevel[] {
    if (this.sorted.length > 0) this.countRange(0, 0, this.sorted.length);
    return this.levels.map(
      ({ contextCount, firstWords, parents, starts, words, lower, counts }) => ({
        firstWords: firstWords.slice(0, contextCount),
        parents: parents.slice(0, contextCount),
        starts: starts.slice(0, contextCount + 1),
        words: words.slice(0, starts[contextCount]),
        lower: lower.slice(0, starts[contextCount]),
        counts: counts.slice(0, starts[contextCount]),
      }),
    );
  }

  /** Counts one level and all above it for the windows of some whole contexts of the level below. */
  private countRange(depth: number, from: number, to: number): void {
    const { values, sorted } = this;
    const firstParent = values[sorted[from] + PARENT];
    const parentCount = values[sorted[to - 1] + PARENT] - firstParent + 1;
    const count = this.sortByContextWord(depth, from, to);
    this.sortByParent(from, count, firstParent, parentCount);
    const end = from + count;
    this.addNgrams(depth, from, end);
    if (depth + 1 === this.levels.length) return;
    for (let start = from; start < end;) {
      const cut = this.endOfContext(Math.min(start + CHUNK_WINDOWS, end) - 1, end);
      this.countRange(depth + 1, start, cut);
      start = cut;
    }
  }

  /** Into the sorter, without the windows that have reached `<s>`. Returns how many are left. */
  private sortByContextWord(depth: number, from: number, to: number): number {
    const { values, sorted, begin } = this;
    const { words, items } = this.sorter;
    let count = 0;
    for (let index = from; index < to; index++) {
      const at = (items[count] = sorted[index]);
      words[count] = values[at + CONTEXT + depth];
      count += differs(values[at + CONTEXT + depth - 1], begin);
    }
    this.sorter.sort(0, count);
    return count;
  }

  private sortByParent(
    from: number,
    count: number,
    firstParent: number,
    parentCount: number,
  ): void {
    const { values, sorted } = this;
    const { words: parents, items } = this.sorter;
    if (parentCount === 1) {
      sorted.set(items.subarray(0, count), from);
      return;
    }
    const cursors = this.cursors.fill(0, 0, parentCount);
    for (let index = 0; index < count; index++) {
      cursors[(parents[index] = values[items[index] + PARENT] - firstParent)]++;
    }
    for (let parent = 0, start = from; parent < parentCount; parent++) {
      const windows = cursors[parent];
      cursors[parent] = start;
      start += windows;
    }
    for (let index = 0; index < count; index++) sorted[cursors[parents[index]]++] = items[index];
  }

  /** Every window writes its context and its entry; only a new one moves on to a new place. */
  private addNgrams(depth: number, from: number, to: number): void {
    const { values, sorted } = this;
    const level = this.levels[depth];
    const { firstWords, parents, starts, words, lower, counts } = level;
    let context = level.contextCount - 1;
    let entry = starts[context + 1] - 1;
    for (
      let index = from, lastParent = -1, lastFirstWord = -1, lastWord = -1, sum = 0;
      index < to;
      index++
    ) {
      const at = sorted[index];
      const parent = values[at + PARENT];
      const firstWord = values[at + CONTEXT + depth];
      const word = values[at + WORD];
      const isNewContext = differs(parent, lastParent) | differs(firstWord, lastFirstWord);
      const isNewEntry = isNewContext | differs(word, lastWord);
      context += isNewContext;
      entry += isNewEntry;
      parents[context] = lastParent = parent;
      firstWords[context] = lastFirstWord = firstWord;
      starts[context + 1] = entry + 1;
      words[entry] = lastWord = word;
      lower[entry] = values[at + ENTRY];
      counts[entry] = sum = (sum & (isNewEntry - 1)) + values[at + WEIGHT];
      values[at + PARENT] = context;
      values[at + ENTRY] = entry;
    }
    level.contextCount = context + 1;
  }

  /** Where the windows end that have the same context as the one at `index`. */
  private endOfContext(index: number, end: number): number {
    const { values, sorted } = this;
    const context = values[sorted[index] + PARENT];
    while (++index < end && values[sorted[index] + PARENT] === context);
    return index;
  }
}

/** 1 or 0, without a branch. */
function differs(left: number, right: number): number {
  return ((left - right) | 0 | ((right - left) | 0)) >>> 31;
}
