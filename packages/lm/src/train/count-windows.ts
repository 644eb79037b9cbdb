import type { CountLevel } from '../tables/section.js';
import { WordSorter } from '../tables/word-sorter.js';
import * as fields from './window-buffer.js';

const { CONTEXT, ENTRY, WEIGHT, WORD } = fields;

/** The n-grams of every length in a section's windows. */
export function countWindows(
  windows: fields.WindowBuffer,
  wordCount: number,
  begin: number,
): CountLevel[] {
  return new WindowCounter(windows, wordCount, begin).count();
}

class LevelBuilder {
  contextCount: number = 0;
  entryCount: number = 0;
  readonly counts: Int32Array;
  private readonly firstWords: Int32Array;
  private readonly parents: Int32Array;
  private readonly starts: Int32Array;
  private readonly words: Int32Array;
  private readonly lower: Int32Array;

  constructor(capacity: number) {
    this.firstWords = new Int32Array(capacity);
    this.parents = new Int32Array(capacity);
    this.starts = new Int32Array(capacity + 1);
    this.words = new Int32Array(capacity);
    this.lower = new Int32Array(capacity);
    this.counts = new Int32Array(capacity);
  }

  addContext(firstWord: number, parent: number): number {
    const context = this.contextCount++;
    this.firstWords[context] = firstWord;
    this.parents[context] = parent;
    this.starts[context] = this.entryCount;
    return context;
  }

  addEntry(word: number, lower: number, count: number): number {
    const entry = this.entryCount++;
    this.words[entry] = word;
    this.lower[entry] = lower;
    this.counts[entry] = count;
    return entry;
  }

  finish(): CountLevel {
    const { contextCount, entryCount } = this;
    this.starts[contextCount] = entryCount;
    return {
      firstWords: this.firstWords.slice(0, contextCount),
      parents: this.parents.slice(0, contextCount),
      starts: this.starts.slice(0, contextCount + 1),
      words: this.words.slice(0, entryCount),
      lower: this.lower.slice(0, entryCount),
      counts: this.counts.slice(0, entryCount),
    };
  }
}

/**
 * Sorts the windows by their word once, then splits them by one context word after another. The
 * splits are stable, so each context finds its words in order, and the groups soon fit in the cache.
 */
class WindowCounter {
  private readonly values: Int32Array;
  private readonly sorter: WordSorter;
  private readonly levels: LevelBuilder[];

  constructor(
    private readonly windows: fields.WindowBuffer,
    wordCount: number,
    private readonly begin: number,
  ) {
    this.values = windows.values;
    this.sorter = new WordSorter(windows.count, wordCount);
    this.levels = Array.from({ length: windows.order - 1 }, () => new LevelBuilder(windows.count));
  }

  count(): CountLevel[] {
    const { values, sorter } = this;
    const { count, stride } = this.windows;
    for (let index = 0, at = 0; index < count; index++, at += stride) {
      sorter.items[index] = at;
      sorter.words[index] = values[at + ENTRY] = values[at + WORD];
    }
    sorter.sort(0, count);
    this.split(0, 0, count, 0);
    return this.levels.map((level) => level.finish());
  }

  /** Adds the contexts that are one word longer than `parent`, whose windows these are. */
  private split(depth: number, from: number, to: number, parent: number): void {
    const { values, sorter } = this;
    const { words, items } = sorter;
    for (let index = from; index < to; index++) {
      words[index] = values[items[index] + CONTEXT + depth];
    }
    sorter.sort(from, to);
    for (let start = from, end = from; start < to; start = end) {
      const firstWord = words[start];
      while (++end < to && words[end] === firstWord);
      if (end - start === 1) {
        this.addLoneWindow(depth, items[start], parent);
        continue;
      }
      const context = this.levels[depth].addContext(firstWord, parent);
      this.addEntries(this.levels[depth], start, end);
      if (depth + 1 < this.levels.length && firstWord !== this.begin) {
        this.split(depth + 1, start, end, context);
      }
    }
  }

  private addEntries(level: LevelBuilder, from: number, to: number): void {
    const { values } = this;
    const { items } = this.sorter;
    for (let index = from, previous = -1, entry = 0; index < to; index++) {
      const at = items[index];
      const word = values[at + WORD];
      if (word !== previous) entry = level.addEntry(word, values[at + ENTRY], 0);
      previous = word;
      level.counts[entry] += values[at + WEIGHT];
      values[at + ENTRY] = entry;
    }
  }

  /** Most long contexts occur once, and need no more sorting. */
  private addLoneWindow(depth: number, at: number, parent: number): void {
    const { values, levels } = this;
    for (let entry = values[at + ENTRY]; depth < levels.length; depth++) {
      const firstWord = values[at + CONTEXT + depth];
      parent = levels[depth].addContext(firstWord, parent);
      entry = levels[depth].addEntry(values[at + WORD], entry, values[at + WEIGHT]);
      if (firstWord === this.begin) break;
    }
  }
}
