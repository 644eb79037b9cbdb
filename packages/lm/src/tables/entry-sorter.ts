import { ContextIndex } from './context-index.js';
import type { WeightedEntries } from './ngram-batch.js';
import { bitsOf, type NgramBuckets } from './ngram-buckets.js';
import type { Contexts } from './section.js';
import { WordSorter } from './word-sorter.js';

export interface Entries extends WeightedEntries {
  lower: Int32Array;
}

export interface EntryProblems {
  /** The level below lacks these words, which start or end an n-gram. */
  onMissing(words: Int32Array): void;
  onDuplicate(words: Int32Array): void;
}

/** Sorts the n-grams of one length under their contexts, a bucket at a time. */
export class EntrySorter {
  private count: number = 0;
  private readonly entries: Entries;
  private readonly bitsOfProbabilities: Int32Array;
  private readonly bitsOfBackoffs: Int32Array;
  private readonly index: ContextIndex;
  private readonly sorter: WordSorter;
  /** Those of the bucket that is being sorted. */
  private readonly records: Int32Array;
  private readonly contextOf: Int32Array;
  private readonly sortedContexts: Int32Array;
  private readonly contexts: Contexts;
  /** For each word, the last entry that has it among the first `noted` of the level below. */
  private readonly latestEntries: Int32Array;
  private noted: number = 0;

  /** @param below The entries of the length below, unless those are the unigrams. */
  constructor(
    private readonly ngrams: NgramBuckets,
    private readonly levels: readonly Contexts[],
    private readonly below: Entries | undefined,
    wordCount: number,
    private readonly problems: EntryProblems,
  ) {
    const { count, hasBackoffs, sizes } = ngrams;
    this.contexts = levels[levels.length - 1];
    this.entries = {
      starts: new Int32Array(this.contexts.parents.length + 1),
      words: new Int32Array(count),
      lower: new Int32Array(count),
      logProbabilities: new Float32Array(count),
      entryBackoffs: new Float32Array(hasBackoffs ? count : 0),
    };
    this.bitsOfProbabilities = bitsOf(this.entries.logProbabilities);
    this.bitsOfBackoffs = bitsOf(this.entries.entryBackoffs);
    const largest = Math.max(...sizes);
    this.index = new ContextIndex(levels);
    this.sorter = new WordSorter(largest, wordCount);
    this.records = new Int32Array(largest * ngrams.stride);
    this.contextOf = new Int32Array(largest);
    this.sortedContexts = new Int32Array(largest);
    this.latestEntries = new Int32Array(wordCount).fill(-1);
  }

  sort(): Entries {
    const { ngrams, index, records, contextOf, entries } = this;
    let firstContext = 0;
    ngrams.sizes.forEach((size, bucket) => {
      const endContext = this.endOfBucket(bucket, firstContext);
      ngrams.copy(bucket, records);
      index.load(firstContext, endContext);
      index.find(records, ngrams.stride, size, contextOf);
      const ends = entries.starts.subarray(firstContext + 1, endContext + 1);
      const first = this.count;
      this.addEntries(this.group(size, ends), ends);
      if (this.below) this.linkEntries(first, firstContext, this.below);
      firstContext = endContext;
    });
    const { count } = this;
    return {
      starts: entries.starts,
      words: entries.words.subarray(0, count),
      lower: (this.below ? entries.lower : entries.words).subarray(0, count),
      logProbabilities: entries.logProbabilities.subarray(0, count),
      entryBackoffs: entries.entryBackoffs.subarray(0, count),
    };
  }

  /** The first context from `low` on that belongs to a later bucket. */
  private endOfBucket(bucket: number, low: number): number {
    for (let high = this.contexts.parents.length; low < high;) {
      const middle = (low + high) >> 1;
      let [newest, previous] = [0, 0];
      for (let depth = this.levels.length - 1, context = middle; depth >= 0; depth--) {
        [previous, newest] = [newest, this.levels[depth].firstWords[context]];
        context = this.levels[depth].parents[context];
      }
      if (this.ngrams.bucketOf(newest, previous) > bucket) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** A counting sort by context, then a sort by word. Returns how many records have a context. */
  private group(size: number, ends: Int32Array): number {
    const { records, contextOf, sortedContexts, sorter } = this;
    const { length, stride } = this.ngrams;
    const { words, items } = sorter;
    for (let index = 0; index < size; index++) {
      if (contextOf[index] >= 0) ends[contextOf[index]]++;
      else this.problems.onMissing(records.subarray(index * stride, index * stride + length - 1));
    }
    let total = 0;
    for (let context = 0; context < ends.length; context++) {
      const count = ends[context];
      ends[context] = total;
      total += count;
    }
    for (let index = 0; index < size; index++) {
      if (contextOf[index] < 0) continue;
      const place = ends[contextOf[index]]++;
      sortedContexts[place] = contextOf[index];
      items[place] = index * stride;
      words[place] = records[index * stride + length - 1];
    }
    for (let context = 0, from = 0; context < ends.length; from = ends[context++]) {
      if (ends[context] - from > 1) sorter.sort(from, ends[context]);
    }
    return total;
  }

  /** Turns `ends` from places in the sorter into those of the entries, which have no repeats. */
  private addEntries(size: number, ends: Int32Array): void {
    const { records, sortedContexts, bitsOfProbabilities, bitsOfBackoffs } = this;
    const { length, hasBackoffs } = this.ngrams;
    const { words, items } = this.sorter;
    const entryWords = this.entries.words;
    const first = this.count;
    let count = first;
    ends.fill(0);
    for (let place = 0, lastContext = -1, lastWord = -1; place < size; place++) {
      const at = items[place];
      if (((sortedContexts[place] ^ lastContext) | (words[place] ^ lastWord)) === 0) {
        this.noteRepeat(at);
        continue;
      }
      items[count - first] = at;
      sortedContexts[count - first] = lastContext = sortedContexts[place];
      entryWords[count] = lastWord = words[place];
      bitsOfProbabilities[count] = records[at + length];
      if (hasBackoffs) bitsOfBackoffs[count] = records[at + length + 1];
      ends[lastContext]++;
      count++;
    }
    for (let context = 0, end = first; context < ends.length; context++)
      ends[context] = end += ends[context];
    this.count = count;
  }

  /** Parents come in order, so each notes its entries by word just before its children ask. */
  private linkEntries(first: number, firstContext: number, below: Entries): void {
    const { sortedContexts, latestEntries, count, ngrams } = this;
    const { words, lower } = this.entries;
    const { parents } = this.contexts;
    const { starts, words: lowerWords } = below;
    let { noted } = this;
    for (let entry = first; entry < count; entry++) {
      const parent = parents[firstContext + sortedContexts[entry - first]];
      for (const end = starts[parent + 1]; noted < end; noted++)
        latestEntries[lowerWords[noted]] = noted;
      lower[entry] = latestEntries[words[entry]];
      if (lower[entry] >= starts[parent]) continue;
      const at = this.sorter.items[entry - first];
      this.problems.onMissing(this.records.subarray(at + 1, at + ngrams.length));
    }
    this.noted = noted;
  }

  /** Stand-ins for missing n-grams, whose probability is NaN, are added once for each need. */
  private noteRepeat(at: number): void {
    const { records } = this;
    const { length } = this.ngrams;
    const [logProbability] = new Float32Array(records.buffer, 4 * (at + length), 1);
    if (!Number.isNaN(logProbability)) this.problems.onDuplicate(records.subarray(at, at + length));
  }
}
