import { withRoom } from '@noisy-channel/core';

const MOST_BUCKET_BITS = 9;
const PAGE_RECORDS = 128;
const STAND_IN = { count: 1, logProbabilities: Float32Array.of(NaN), backoffs: Float32Array.of(0) };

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

/** How long an array holds the records of this many n-grams. */
export function roomFor(length: number, count: number): number {
  return (count + (PAGE_RECORDS << MOST_BUCKET_BITS)) * (length + 2);
}

/** A bucket has the n-grams whose newest context word, shifted by this, is its number. */
export function bucketShift(wordCount: number): number {
  return Math.max(0, 32 - Math.clz32(wordCount - 1) - MOST_BUCKET_BITS);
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
  private used: number = 0;

  constructor(
    readonly length: number,
    readonly hasBackoffs: boolean,
    wordCount: number,
    public records: Int32Array,
  ) {
    this.stride = length + (hasBackoffs ? 2 : 1);
    this.shift = bucketShift(wordCount);
    const buckets = ((wordCount - 1) >> this.shift) + 1;
    this.sizes = new Int32Array(buckets);
    this.cursors = new Int32Array(buckets);
    this.pages = Array.from({ length: buckets }, () => []);
  }

  add({ count, words, logProbabilities, backoffs }: NgramBatch): void {
    const { length, stride, shift, sizes, cursors, hasBackoffs } = this;
    const [probabilityBits, backoffBits] = [logProbabilities, backoffs].map(bitsOf);
    for (let index = 0, from = 0; index < count; index++, from += length) {
      const bucket = words[from + length - 2] >> shift;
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

  /** Puts where each of a bucket's records starts into `places`. */
  list(bucket: number, places: Int32Array): void {
    const { stride } = this;
    let index = 0;
    for (let at of this.pages[bucket]) {
      const end = Math.min(index + PAGE_RECORDS, this.sizes[bucket]);
      for (; index < end; at += stride) places[index++] = at;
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
