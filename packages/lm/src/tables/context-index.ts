import { withRoom } from '@noisy-channel/core';
import type { Contexts } from './section.js';

/** A slot is the two halves of a fingerprint, and the context's number plus one. */
const SLOT_SIZE = 3;
const CONTEXT = 2;
/** The fingerprint of the empty context. */
const NO_WORDS = new Int32Array(2);

/** Finds the contexts of one length, among a range of them, by 64-bit fingerprints of their words. */
export class ContextIndex {
  private slots: Int32Array = new Int32Array(0);
  private shift: number = 0;
  private lows: Int32Array = new Int32Array(0);
  /** For each level, two halves for each context that the range needs. */
  private readonly prints: Int32Array[];

  /** @param levels From contexts of one word up to those that are to be found. */
  constructor(private readonly levels: readonly Contexts[]) {
    this.prints = levels.map(() => new Int32Array(0));
  }

  /** Turns to the contexts from `first` up to `end`. */
  load(first: number, end: number): void {
    const count = end - first;
    const prints = this.fingerprint(this.levels.length - 1, first, end);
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

  /** The number within the range, or -1, of the context that starts each of `count` records. */
  find(records: Int32Array, stride: number, count: number, into: Int32Array): void {
    const { slots, shift } = this;
    const length = this.levels.length;
    const lows = (this.lows = withRoom(this.lows, count));
    for (let index = 0; index < count; index++) {
      let high = 0;
      let low = 0;
      for (let at = index * stride + length - 1; at >= index * stride; at--) {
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

  private fingerprint(depth: number, first: number, end: number): Int32Array {
    if (depth < 0 || first === end) return NO_WORDS;
    const { firstWords, parents } = this.levels[depth];
    const firstParent = parents[first];
    const shorter = this.fingerprint(depth - 1, firstParent, parents[end - 1] + 1);
    const prints = (this.prints[depth] = withRoom(this.prints[depth], 2 * (end - first)));
    for (let context = first, at = 0; context < end; context++, at += 2) {
      const parent = 2 * (parents[context] - firstParent);
      prints[at] = extendHigh(shorter[parent], firstWords[context]);
      prints[at + 1] = extendLow(shorter[parent + 1], firstWords[context]);
    }
    return prints;
  }
}

function extendHigh(half: number, word: number): number {
  return Math.imul((half ^ (half >>> 15)) + word + 1, 0x9e3779b1);
}

function extendLow(half: number, word: number): number {
  return Math.imul(half ^ (half >>> 13) ^ ~word, 0x85ebca6b);
}
