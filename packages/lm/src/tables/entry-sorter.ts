import { Kernel } from '../kernel.js';
import type { WeightedEntries } from './ngram-batch.js';
import type { NgramBuckets } from './ngram-buckets.js';
import type { Contexts } from './section.js';

export interface Entries extends WeightedEntries {
  lower: Int32Array;
}

export interface EntryProblems {
  /** The level below lacks these words, which start or end an n-gram. */
  onMissing(words: Int32Array): void;
  onDuplicate(words: Int32Array): void;
}

/** From one index up to another. */
type Range = [first: number, end: number];

/**
 * Sorts the n-grams of one length under their contexts, a bucket at a time.
 * @param levels From contexts of one word up to those of the n-grams.
 * @param below The entries of the length below, unless those are the unigrams.
 */
export function sortEntries(
  ngrams: NgramBuckets,
  levels: readonly Contexts[],
  below: Entries | undefined,
  wordCount: number,
  problems: EntryProblems,
): Entries {
  const ranges = rangesOfBuckets(ngrams, levels);
  const sizes = kernelSizes(ngrams, ranges, below, wordCount);
  const wordsAt = (address: number, length: number): Int32Array =>
    new Int32Array(kernel.buffer, address, length);
  const kernel: SorterKernel = new Kernel(sizes, {
    missing(address) {
      problems.onMissing(wordsAt(address, ngrams.length - 1));
    },
    // Stand-ins for missing n-grams, whose probability is NaN, are added once for each need.
    repeated(address) {
      const [logProbability] = new Float32Array(kernel.buffer, address + 4 * ngrams.length, 1);
      if (!Number.isNaN(logProbability)) problems.onDuplicate(wordsAt(address, ngrams.length));
    },
  });
  const { at } = kernel;
  const record = [at.records, ngrams.length, 4 * ngrams.stride];
  kernel.routines.useSorter(...record, wordCount, at.slots, at.scratch, Math.max(...ngrams.sizes));
  const sorter = new BucketSorter(kernel, ngrams, levels, below);
  ranges.forEach((contexts, bucket) => {
    sorter.add(bucket, contexts);
  });
  return sorter.finish();
}

type SorterKernel = Kernel<keyof ReturnType<typeof kernelSizes>>;

class BucketSorter {
  private readonly entries: Entries;
  private count: number = 0;
  /** How many entries of the level below the kernel has seen. */
  private noted: number = 0;

  constructor(
    private readonly kernel: SorterKernel,
    private readonly ngrams: NgramBuckets,
    private readonly levels: readonly Contexts[],
    private readonly below: Entries | undefined,
  ) {
    const { count, hasBackoffs } = ngrams;
    const words = new Int32Array(count);
    this.entries = {
      starts: new Int32Array(levels[levels.length - 1].parents.length + 1),
      words,
      lower: below ? new Int32Array(count) : words,
      logProbabilities: new Float32Array(count),
      entryBackoffs: new Float32Array(hasBackoffs ? count : 0),
    };
  }

  add(bucket: number, contexts: Range[]): void {
    const { kernel, ngrams, entries, count: firstEntry } = this;
    const { at } = kernel;
    const [first, end] = contexts[contexts.length - 1];
    const size = ngrams.sizes[bucket];
    ngrams.copy(bucket, kernel.integers('records', size * ngrams.stride));
    const results = [at.ends, at.words, at.logProbabilities, at.backoffs];
    const prints = this.fingerprint(contexts);
    const count = kernel.routines.sortEntries(size, prints, end - first, firstEntry, ...results);
    entries.starts.set(kernel.integers('ends', end - first), first + 1);
    entries.words.set(kernel.integers('words', count), firstEntry);
    entries.logProbabilities.set(kernel.floats('logProbabilities', count), firstEntry);
    if (ngrams.hasBackoffs) entries.entryBackoffs.set(kernel.floats('backoffs', count), firstEntry);
    if (this.below && count > 0) this.link(count, contexts[contexts.length - 2], this.below);
    this.count += count;
  }

  finish(): Entries {
    const { count, entries } = this;
    return {
      starts: entries.starts,
      words: entries.words.subarray(0, count),
      lower: entries.lower.subarray(0, count),
      logProbabilities: entries.logProbabilities.subarray(0, count),
      entryBackoffs: entries.entryBackoffs.subarray(0, count),
    };
  }

  /** Returns the address of the longest contexts' fingerprints, and leaves their parents in the kernel. */
  private fingerprint(contexts: Range[]): number {
    const { routines, at } = this.kernel;
    return contexts.reduce((shorter, [first, end], depth) => {
      const firstWords = this.kernel.put(
        'firstWords',
        this.levels[depth].firstWords.subarray(first, end),
      );
      const parents = this.kernel.put('parents', this.levels[depth].parents.subarray(first, end));
      const prints = depth % 2 === 0 ? at.evenPrints : at.oddPrints;
      routines.extendPrints(firstWords, parents, end - first, shorter, prints);
      return prints;
    }, at.emptyPrint);
  }

  private link(count: number, [first, end]: Range, { starts, words }: Entries): void {
    const { kernel } = this;
    const noted = Math.max(this.noted, starts[first]);
    this.noted = kernel.routines.linkEntries(
      count,
      kernel.at.words,
      kernel.at.parents,
      kernel.put('lowerStarts', starts.subarray(first, end + 1)),
      kernel.put('lowerWords', words.subarray(noted, starts[end])),
      noted,
      kernel.at.latest,
      kernel.at.lower,
    );
    this.entries.lower.set(kernel.integers('lower', count), this.count);
  }
}

/** For each bucket and level, its contexts or their ancestors. */
function rangesOfBuckets(ngrams: NgramBuckets, levels: readonly Contexts[]): Range[][] {
  let next = 0;
  return Array.from(ngrams.sizes, (_, bucket) => {
    const ranges: Range[] = [[next, (next = endOfBucket(ngrams, levels, bucket, next))]];
    for (const { parents } of levels.slice(1).reverse()) {
      const [first, end] = ranges[0];
      ranges.unshift(first < end ? [parents[first], parents[end - 1] + 1] : [0, 0]);
    }
    return ranges;
  });
}

/** The first context from `low` on that belongs to a later bucket. */
function endOfBucket(
  ngrams: NgramBuckets,
  levels: readonly Contexts[],
  bucket: number,
  low: number,
): number {
  for (let high = levels[levels.length - 1].parents.length; low < high;) {
    const middle = (low + high) >> 1;
    let [newest, previous] = [0, 0];
    for (let depth = levels.length - 1, context = middle; depth >= 0; depth--) {
      previous = newest;
      newest = levels[depth].firstWords[context];
      context = levels[depth].parents[context];
    }
    if (ngrams.bucketOf(newest, previous) > bucket) high = middle;
    else low = middle + 1;
  }
  return low;
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- its keys are the type
function kernelSizes(
  { sizes, stride }: NgramBuckets,
  ranges: Range[][],
  below: Entries | undefined,
  wordCount: number,
) {
  const forRecords = 4 * Math.max(...sizes);
  const forContexts = 4 * (1 + Math.max(...ranges.flat().map(([first, end]) => end - first)));
  const lowerEntries = ranges.map((levels) => {
    const [first, end] = levels.at(-2) ?? [0, 0];
    return below ? below.starts[end] - below.starts[first] : 0;
  });
  return {
    records: stride * forRecords,
    scratch: 5 * forRecords,
    words: forRecords,
    lower: forRecords,
    logProbabilities: forRecords,
    backoffs: forRecords,
    firstWords: forContexts,
    parents: forContexts,
    ends: forContexts,
    slots: 4 * forContexts,
    emptyPrint: 8,
    evenPrints: 2 * forContexts,
    oddPrints: 2 * forContexts,
    lowerStarts: forContexts,
    lowerWords: 4 * Math.max(...lowerEntries),
    latest: 4 * wordCount,
  };
}
