import { hashPair, withRoom } from '@noisy-channel/core';

/** A window's fields: its weight, its context and entry in the last level, and its words. */
export const WEIGHT = 0;
export const PARENT = 1;
export const ENTRY = 2;
export const WORD = 3;
export const CONTEXT = 4;

/**
 * Collects the tokens of a section, each in a window with its context from the newest word back.
 * Equal windows are merged whenever it fills, so a frequent context costs no more than its n-grams.
 */
export class WindowBuffer {
  readonly stride: number;
  values: Int32Array;
  count: number = 0;

  constructor(
    readonly order: number,
    private capacity: number,
    private readonly begin: number,
  ) {
    this.stride = WORD + order;
    this.values = new Int32Array(capacity * this.stride);
  }

  /** @param windows `order` words each. */
  add(windows: Int32Array): void {
    const { order, stride } = this;
    for (let from = 0; from < windows.length; from += order) {
      if (this.count === this.capacity) this.makeRoom();
      const { values } = this;
      const at = this.count++ * stride;
      values[at + WEIGHT] = 1;
      for (let word = 0; word < order; word++) values[at + WORD + word] = windows[from + word];
    }
  }

  private makeRoom(): void {
    this.merge();
    this.capacity = Math.max(this.capacity, Math.ceil(1.5 * this.count));
    this.values = withRoom(this.values, this.capacity * this.stride);
  }

  private merge(): void {
    const { values, stride } = this;
    const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * this.count))).fill(-1);
    const mask = slots.length - 1;
    let kept = 0;
    for (let at = 0; at < this.count * stride; at += stride) {
      let slot = this.normalise(at) & mask;
      while (slots[slot] >= 0 && !this.same(slots[slot], at)) slot = (slot + 1) & mask;
      if (slots[slot] >= 0) {
        values[slots[slot] + WEIGHT] += values[at + WEIGHT];
        continue;
      }
      slots[slot] = kept;
      for (let field = 0; field < stride; field++) values[kept++] = values[at + field];
    }
    this.count = kept / stride;
  }

  /** Blanks what lies before the start of the sentence, and returns the window's hash. */
  private normalise(at: number): number {
    const { values, begin } = this;
    let hash = values[at + WORD];
    for (let field = at + CONTEXT; field < at + this.stride; field++) {
      if (values[field - 1] === begin) values[field] = begin;
      hash = hashPair(hash, values[field]);
    }
    return hash;
  }

  private same(left: number, right: number): boolean {
    const { values, stride } = this;
    let field = WORD;
    while (field < stride && values[left + field] === values[right + field]) field++;
    return field === stride;
  }
}
