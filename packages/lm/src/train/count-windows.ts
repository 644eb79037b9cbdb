import type { CountLevel } from '../tables/section.js';
import { WordSorter } from '../tables/word-sorter.js';
import * as fields from './window-buffer.js';

const { CONTEXT, ENTRY, PARENT, WEIGHT, WORD } = fields;

/** The n-grams of every length in a section's windows. */
export function countWindows(
  windows: fields.WindowBuffer,
  wordCount: number,
  begin: number,
): CountLevel[] {
  const counter = new WindowCounter(windows, wordCount, begin);
  return Array.from({ length: windows.order - 1 }, (_, depth) => counter.countLevel(depth));
}

/**
 * Sorts the windows by their word once. For each level, stable sorts by one more context word and
 * then by the shorter context give the order of the tables. No loop branches on the data, which is
 * what makes this faster than splitting groups recursively.
 */
class WindowCounter {
  private readonly values: Int32Array;
  private readonly sorter: WordSorter;
  /** The windows that have a context of the next length, sorted by word. */
  private readonly open: Int32Array;
  private openCount: number;
  private readonly sorted: Int32Array;
  /** Room for any level. */
  private readonly level: CountLevel;
  private contextCount: number = 1;

  constructor(
    { values, count, stride }: fields.WindowBuffer,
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
    this.open = sorter.items.slice();
    this.openCount = count;
    const room = (): Int32Array => new Int32Array(count + 1);
    this.sorted = room();
    this.level = {
      firstWords: room(),
      parents: room(),
      starts: room(),
      words: room(),
      lower: room(),
      counts: room(),
    };
  }

  countLevel(depth: number): CountLevel {
    const count = this.openCount;
    const cursors = this.sortByContextWord(depth);
    this.sortByParent(count, cursors);
    const entries = this.addNgrams(depth, count);
    const { level, contextCount } = this;

    return {
      firstWords: level.firstWords.slice(0, contextCount),
      parents: level.parents.slice(0, contextCount),
      starts: level.starts.slice(0, contextCount + 1),
      words: level.words.slice(0, entries),
      lower: level.lower.slice(0, entries),
      counts: level.counts.slice(0, entries),
    };
  }

  /** Also closes the windows that reach `<s>`, and returns where each parent's windows belong. */
  private sortByContextWord(depth: number): Int32Array {
    const { values, open, openCount, begin, contextCount } = this;
    const { words, items } = this.sorter;
    const cursors = this.level.starts.fill(0, 0, contextCount + 1);
    let kept = 0;
    for (let index = 0; index < openCount; index++) {
      const at = (open[kept] = items[index] = open[index]);
      const word = (words[index] = values[at + CONTEXT + depth]);
      kept += differs(word, begin);
      cursors[values[at + PARENT]]++;
    }
    for (let parent = 0, start = 0; parent < contextCount; parent++) {
      const count = cursors[parent];
      cursors[parent] = start;
      start += count;
    }
    this.sorter.sort(0, openCount);
    this.openCount = kept;
    return cursors;
  }

  private sortByParent(count: number, cursors: Int32Array): void {
    const { values, sorted } = this;
    const { words: parents, items } = this.sorter;
    for (let index = 0; index < count; index++) parents[index] = values[items[index] + PARENT];
    for (let index = 0; index < count; index++) sorted[cursors[parents[index]]++] = items[index];
  }

  /** Every window writes its context and its entry; only a new one moves on to a new place. */
  private addNgrams(depth: number, count: number): number {
    const { values, sorted } = this;
    const { firstWords, parents, starts, words, lower, counts } = this.level;
    let [context, entry, lastParent, lastFirstWord, lastWord, sum] = [-1, -1, -1, -1, -1, 0];
    starts[0] = 0;
    for (let index = 0; index < count; index++) {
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
    this.contextCount = context + 1;
    return entry + 1;
  }
}

/** 1 or 0, without a branch. */
function differs(left: number, right: number): number {
  return ((left - right) | 0 | ((right - left) | 0)) >>> 31;
}
