import { withRoom } from '@noisy-channel/core';
import type { NgramBatch } from './ngram-batch.js';

const MOST_BUCKET_BITS = 10;
/** A bucket of this many contexts fits in the processor's cache. */
const LEAST_CONTEXT_BITS = 10;
const PAGE_RECORDS = 128;
const STAND_IN = { count: 1, logProbabilities: Float32Array.of(NaN), backoffs: Float32Array.of(0) };

/** How long an array holds the records of this many n-grams. */
export function roomFor(length: number, count: number): number {
  return (count + Math.min(count * PAGE_RECORDS, PAGE_RECORDS << MOST_BUCKET_BITS)) * (length + 2);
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
  /** Where each of a bucket's pages starts. */
  private readonly pages: number[][];
  private readonly cursors: Int32Array;
  private readonly shift: number;
  private readonly perWord: number;
  private used: number = 0;

  /** @param wordStarts For each word and one more, how many contexts end in an earlier word. */
  constructor(
    readonly length: number,
    readonly hasBackoffs: boolean,
    private readonly wordStarts: Int32Array,
    public records: Int32Array,
  ) {
    this.stride = length + (hasBackoffs ? 2 : 1);
    this.perWord = 1 / (wordStarts.length - 1);
    const contexts = wordStarts[wordStarts.length - 1];
    const leastShift = length > 2 ? LEAST_CONTEXT_BITS : 0;
    this.shift = Math.max(leastShift, 32 - Math.clz32(contexts) - MOST_BUCKET_BITS);
    const buckets = (contexts >> this.shift) + 1;
    this.sizes = new Int32Array(buckets);
    this.cursors = new Int32Array(buckets);
    this.pages = Array.from({ length: buckets }, () => []);
  }

  /** Guesses a context's place from its two newest words, so a frequent word fills many buckets. */
  bucketOf(newest: number, previous: number): number {
    const first = this.wordStarts[newest];
    const share = previous * this.perWord * (this.wordStarts[newest + 1] - first);
    return (first + (share | 0)) >> this.shift;
  }

  add({ count, words, logProbabilities, backoffs }: NgramBatch): void {
    const { length, stride, sizes, cursors, hasBackoffs } = this;
    const [probabilityBits, backoffBits] = [logProbabilities, backoffs].map(bitsOf);
    const previous = Math.max(0, length - 3);
    for (let index = 0, from = 0; index < count; index++, from += length) {
      const bucket = this.bucketOf(words[from + length - 2], words[from + previous]);
      if ((sizes[bucket]++ & (PAGE_RECORDS - 1)) === 0) this.addPage(bucket);
      const { records } = this;
      const at = cursors[bucket];
      cursors[bucket] = at + stride;
      for (let word = 0; word < length; word++) records[at + word] = words[from + word];
      records[at + length] = probabilityBits[index];
      if (hasBackoffs) records[at + length + 1] = backoffBits[index];
    }
    this.count += count;
  }

  /** An n-gram that the model does not have, but the tables need. */
  addStandIn(words: Int32Array): void {
    this.add({ ...STAND_IN, words });
  }

  /** Copies a bucket's records end to end. */
  copy(bucket: number, into: Int32Array): void {
    const total = this.sizes[bucket] * this.stride;
    let filled = 0;
    for (const start of this.pages[bucket]) {
      const length = Math.min(PAGE_RECORDS * this.stride, total - filled);
      into.set(this.records.subarray(start, start + length), filled);
      filled += length;
    }
  }

  private addPage(bucket: number): void {
    this.pages[bucket].push((this.cursors[bucket] = this.used));
    this.used += PAGE_RECORDS * this.stride;
    this.records = withRoom(this.records, this.used);
  }
}

export function bitsOf(floats: Float32Array): Int32Array {
  return new Int32Array(floats.buffer, floats.byteOffset, floats.length);
}
