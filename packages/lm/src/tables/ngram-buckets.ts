import { withRoom } from '@noisy-channel/core';
import { Kernel } from '../kernel.js';
import { BATCH_NGRAMS, type NgramBatch } from './ngram-batch.js';

const MOST_BUCKET_BITS = 9;
/** Smaller buckets would cost more in calls than they save in cache misses. */
const LEAST_CONTEXT_BITS = 7;
const PAGE_RECORDS = 64;
/** What the kernel may write past a page, in ints. */
const OVERREACH = 4;
const STAND_IN = { count: 1, logProbabilities: Float32Array.of(NaN), backoffs: Float32Array.of(0) };

type Arrays = 'wordStarts' | 'sizes' | 'openPages' | 'words' | 'logProbabilities' | 'backoffs';

/** How long an array holds the records of this many n-grams. */
export function roomFor(length: number, count: number): number {
  return count * (length + 2);
}

/**
 * N-grams of one length, parted so that all the work on one bucket stays in the processor's cache.
 * A record is the words, the probability and, below the highest order, the back-off weight.
 */
export class NgramBuckets {
  count: number = 0;
  readonly stride: number;
  /** How many n-grams each bucket has. */
  readonly sizes: Int32Array;
  private readonly kernel: Kernel<Arrays>;
  /** Where in `records` each of a bucket's full pages starts. */
  private readonly pages: number[][];
  /** Each bucket's last page, in the kernel. */
  private readonly openPages: Int32Array[];
  private used: number = 0;

  /** @param wordStarts For each word and one more, how many contexts end in an earlier word. */
  constructor(
    readonly length: number,
    readonly hasBackoffs: boolean,
    wordStarts: Int32Array,
    public records: Int32Array,
  ) {
    this.stride = length + (hasBackoffs ? 2 : 1);
    const wordCount = wordStarts.length - 1;
    const contexts = wordStarts[wordCount];
    const shift = Math.max(LEAST_CONTEXT_BITS, 32 - Math.clz32(contexts) - MOST_BUCKET_BITS);
    const buckets = (contexts >> shift) + 1;
    const pageLength = PAGE_RECORDS * this.stride;
    const sizes = {
      wordStarts: wordStarts.byteLength,
      sizes: 4 * buckets,
      openPages: 4 * buckets * (pageLength + OVERREACH),
      words: 4 * length * BATCH_NGRAMS,
      logProbabilities: 4 * BATCH_NGRAMS,
      backoffs: 4 * BATCH_NGRAMS,
    };
    const kernel = (this.kernel = new Kernel(sizes, { takePage: this.takePage.bind(this) }));
    kernel.routines.useBuckets(kernel.put('wordStarts', wordStarts), wordCount, shift);
    this.sizes = kernel.integers('sizes', buckets);
    this.pages = Array.from({ length: buckets }, () => []);
    this.openPages = this.pages.map((_, bucket) => {
      const address = kernel.at.openPages + 4 * bucket * (pageLength + OVERREACH);
      return new Int32Array(kernel.buffer, address, pageLength);
    });
  }

  /** Where the n-grams go whose context ends in these two words. It never falls as they rise. */
  bucketOf(newest: number, previous: number): number {
    return this.kernel.routines.bucketOf(newest, previous);
  }

  add({ count, words, logProbabilities, backoffs }: NgramBatch): void {
    const { kernel, length, stride } = this;
    kernel.routines.addToBuckets(
      kernel.put('words', words),
      kernel.put('logProbabilities', logProbabilities),
      kernel.put('backoffs', backoffs),
      count,
      length,
      4 * stride,
      kernel.at.sizes,
      kernel.at.openPages,
      4 * (PAGE_RECORDS * stride + OVERREACH),
      PAGE_RECORDS,
    );
    this.count += count;
  }

  /** An n-gram that the model does not have, but the tables need. */
  addStandIn(words: Int32Array): void {
    this.add({ ...STAND_IN, words });
  }

  /** Copies a bucket's records end to end. */
  copy(bucket: number, into: Int32Array): void {
    const open = this.openPages[bucket];
    let filled = 0;
    for (const start of this.pages[bucket]) {
      into.set(this.records.subarray(start, start + open.length), filled);
      filled += open.length;
    }
    into.set(open.subarray(0, this.sizes[bucket] * this.stride - filled), filled);
  }

  private takePage(bucket: number): void {
    const { used } = this;
    const page = this.openPages[bucket];
    this.pages[bucket].push(used);
    this.records = withRoom(this.records, (this.used += page.length));
    this.records.set(page, used);
  }
}
