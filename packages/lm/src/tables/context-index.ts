import { withRoom } from '@noisy-channel/core';
import type { Level } from './section.js';

/** A slot is the two halves of a fingerprint, and the context's number plus one. */
const SLOT_SIZE = 3;
const CONTEXT = 2;

/** The contexts of one length, with where each bucket's start and where the last end. */
export interface BucketedContexts extends Pick<Level, 'firstWords' | 'parents'> {
  bounds: Int32Array;
}

/** Finds the contexts of one length in one bucket by 64-bit fingerprints of their words. */
export class ContextIndex {
  private slots: Int32Array = new Int32Array(0);
  private shift: number = 0;
  private lows: Int32Array = new Int32Array(0);
  /** For each level, two halves for each of the bucket's contexts. */
  private readonly prints: Int32Array[];

  /** @param levels From contexts of one word up to those that are to be found. */
  constructor(private readonly levels: readonly BucketedContexts[]) {
    this.prints = levels.map(() => new Int32Array(0));
  }

  /** Turns to a bucket. */
  load(bucket: number): void {
    const { bounds } = this.levels[this.levels.length - 1];
    const count = bounds[bucket + 1] - bounds[bucket];
    const prints = this.fingerprint(bucket);
    const shift = (this.shift = Math.clz32(count + (count >> 1) + 1));
    const size = SLOT_SIZE << (32 - shift);
    // Probing runs on past the last home slot, into room that it cannot fill.
    const slots = (this.slots = withRoom(this.slots, size + SLOT_SIZE * count).fill(
      0,
      0,
      size + SLOT_SIZE * count,
    ));
    for (let context = 0; context < count; context++) {
      let slot = (prints[2 * context] >>> shift) * SLOT_SIZE;
      while (slots[slot + CONTEXT] !== 0) slot += SLOT_SIZE;
      slots[slot] = prints[2 * context];
      slots[slot + 1] = prints[2 * context + 1];
      slots[slot + CONTEXT] = context + 1;
    }
  }

  /** The number within the bucket, or -1, of the context that starts each of `count` records. */
  find(records: Int32Array, places: Int32Array, count: number, into: Int32Array): void {
    const { slots, shift } = this;
    const length = this.levels.length;
    const lows = (this.lows = withRoom(this.lows, count));
    for (let index = 0; index < count; index++) {
      let high = 0;
      let low = 0;
      for (let at = places[index] + length - 1; at >= places[index]; at--) {
        high = extendHigh(high, records[at]);
        low = extendLow(low, records[at]);
      }
      into[index] = high;
      lows[index] = low;
    }
    for (let index = 0; index < count; index++) {
      const high = into[index];
      const low = lows[index];
      let slot = (high >>> shift) * SLOT_SIZE;
      while (
        ((slots[slot] ^ high) | (slots[slot + 1] ^ low)) !== 0 &&
        slots[slot + CONTEXT] !== 0
      ) {
        slot += SLOT_SIZE;
      }
      into[index] = slots[slot + CONTEXT] - 1;
    }
  }

  private fingerprint(bucket: number): Int32Array {
    let shorter: Int32Array = new Int32Array(2);
    let firstParent = 0;
    for (const [depth, { firstWords, parents, bounds }] of this.levels.entries()) {
      const [first, count] = [bounds[bucket], bounds[bucket + 1] - bounds[bucket]];
      const prints = (this.prints[depth] = withRoom(this.prints[depth], 2 * count));
      for (let context = 0; context < count; context++) {
        const parent = parents[first + context] - firstParent;
        prints[2 * context] = extendHigh(shorter[2 * parent], firstWords[first + context]);
        prints[2 * context + 1] = extendLow(shorter[2 * parent + 1], firstWords[first + context]);
      }
      shorter = prints;
      firstParent = first;
    }
    return shorter;
  }
}

function extendHigh(half: number, word: number): number {
  return Math.imul((half ^ (half >>> 15)) + word + 1, 0x9e3779b1);
}

function extendLow(half: number, word: number): number {
  return Math.imul(half ^ (half >>> 13) ^ ~word, 0x85ebca6b);
}
