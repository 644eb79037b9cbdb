import { hashPair } from '@noisy-channel/core';

/** A slot is two halves of a fingerprint and the n-gram's number plus one. */
const SLOT = 3;
const NUMBER = 2;
const MOST_LOAD = 0.7;
/** Fingerprints are made and fetched this many at a time, so that their cache misses overlap. */
const BATCH = 64;

/** Numbers the n-grams of one length, which it knows by 64-bit fingerprints. */
export class NgramIndex {
  /** Gives the early loads an effect, without which they would be optimised away. */
  fetched: number = 0;
  private size: number = 0;
  private slots: Int32Array;
  private readonly prints: Int32Array = new Int32Array(2 * BATCH);
  private readonly homes: Int32Array = new Int32Array(BATCH);

  constructor(
    private readonly length: number,
    expected: number,
  ) {
    this.slots = new Int32Array(SLOT * Math.ceil(1.5 * expected + BATCH));
  }

  /** Gives the next numbers to `count` n-grams that stand end to end. */
  add(words: Int32Array, count: number): void {
    while (SLOT * (this.size + count) > MOST_LOAD * this.slots.length) this.grow();
    const { prints, homes, length } = this;
    for (let done = 0; done < count; done += BATCH) {
      const batch = Math.min(BATCH, count - done);
      this.fetch(words, done * length, length, batch);
      for (let index = 0; index < batch; index++) {
        this.put(homes[index], prints[2 * index], prints[2 * index + 1], ++this.size);
      }
    }
  }

  /** The numbers, or -1, of `count` n-grams that start at `from` and then at every `stride`. */
  find(words: Int32Array, from: number, stride: number, count: number, into: Int32Array): void {
    const { prints, homes, slots } = this;
    for (let done = 0; done < count; done += BATCH) {
      const batch = Math.min(BATCH, count - done);
      this.fetch(words, from + done * stride, stride, batch);
      for (let index = 0; index < batch; index++) {
        const slot = this.probe(homes[index], prints[2 * index], prints[2 * index + 1]);
        into[done + index] = slots[slot + NUMBER] - 1;
      }
    }
  }

  private fetch(words: Int32Array, from: number, stride: number, count: number): void {
    const { prints, homes, slots, length } = this;
    for (let index = 0; index < count; index++, from += stride) {
      let high = 1;
      let low = 2;
      for (let at = from; at < from + length; at++) {
        high = hashPair(high, words[at]);
        low = hashPair(words[at], low);
      }
      prints[2 * index] = high;
      prints[2 * index + 1] = low;
      homes[index] = this.homeOf(high);
    }
    let fetched = 0;
    for (let index = 0; index < count; index++) fetched ^= slots[homes[index] + NUMBER];
    this.fetched = fetched & 1;
  }

  private homeOf(high: number): number {
    return SLOT * (((high >>> 1) * this.slots.length * (1 / SLOT / 2 ** 31)) | 0);
  }

  private probe(slot: number, high: number, low: number): number {
    const { slots } = this;
    while (slots[slot + NUMBER] !== 0 && (slots[slot] !== high || slots[slot + 1] !== low)) {
      slot += SLOT;
      if (slot === slots.length) slot = 0;
    }
    return slot;
  }

  private put(home: number, high: number, low: number, value: number): void {
    const slot = this.probe(home, high, low);
    this.slots[slot] = high;
    this.slots[slot + 1] = low;
    this.slots[slot + NUMBER] = value;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    for (let slot = 0; slot < old.length; slot += SLOT) {
      if (old[slot + NUMBER] === 0) continue;
      this.put(this.homeOf(old[slot]), old[slot], old[slot + 1], old[slot + NUMBER]);
    }
  }
}
