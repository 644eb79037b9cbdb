/** Mixes two integers into 32 well-spread bits. */
export function hashPair(first: number, second: number): number {
  let hash = Math.imul(first, 0x9e3779b1) ^ Math.imul(second, 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
  return hash ^ (hash >>> 15);
}

// A slot is four neighbouring integers, so a probe touches one cache line.
const SLOT = 4;
const FIRST = 0;
const SECOND = 1;
const VALUE = 2;
const EPOCH = 3;

/**
 * A hash map from pairs of 32-bit integers to integers of at least 0. Clearing takes constant
 * time, because only the slots stamped with the current epoch count.
 */
export class PairMap {
  size: number = 0;
  private slots: Int32Array;
  private epoch: number = 1;

  constructor(expectedSize: number = 8) {
    this.slots = new Int32Array(SLOT * 2 ** Math.ceil(Math.log2(2 * Math.max(expectedSize, 1))));
  }

  /** The value under the pair, or -1. */
  get(first: number, second: number): number {
    const slot = this.probe(first, second);
    return this.slots[slot + EPOCH] === this.epoch ? this.slots[slot + VALUE] : -1;
  }

  set(first: number, second: number, value: number): void {
    const slot = this.claim(first, second, value);
    this.slots[slot + VALUE] = value;
  }

  /** The value under the pair, which is `value` if the pair is new. Pass `size` to number pairs. */
  getOrAdd(first: number, second: number, value: number): number {
    const slot = this.claim(first, second, value);
    return this.slots[slot + VALUE];
  }

  clear(): void {
    this.size = 0;
    if (++this.epoch < 0x3fffffff) return;
    this.slots.fill(0);
    this.epoch = 1;
  }

  private probe(first: number, second: number): number {
    const { slots, epoch } = this;
    const mask = slots.length - 1;
    let slot = (hashPair(first, second) << 2) & mask;
    while (
      slots[slot + EPOCH] === epoch &&
      (slots[slot + FIRST] !== first || slots[slot + SECOND] !== second)
    ) {
      slot = (slot + SLOT) & mask;
    }
    return slot;
  }

  private claim(first: number, second: number, value: number): number {
    if (2 * SLOT * this.size >= this.slots.length) this.grow();
    const slot = this.probe(first, second);
    const { slots, epoch } = this;
    if (slots[slot + EPOCH] !== epoch) {
      slots[slot + FIRST] = first;
      slots[slot + SECOND] = second;
      slots[slot + VALUE] = value;
      slots[slot + EPOCH] = epoch;
      this.size++;
    }
    return slot;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    this.size = 0;
    for (let slot = 0; slot < old.length; slot += SLOT) {
      if (old[slot + EPOCH] !== this.epoch) continue;
      this.claim(old[slot + FIRST], old[slot + SECOND], old[slot + VALUE]);
    }
  }
}
