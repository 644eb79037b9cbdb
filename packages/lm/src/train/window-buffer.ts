import { hashPair } from '@noisy-channel/core';

/**
 * Collects the tokens of a section, each in a window: its word, then its context from the newest
 * word back. Equal windows are merged whenever it fills, so a frequent context costs no more than
 * its n-grams.
 */
export class WindowBuffer {
  count: number = 0;
  private pieces: Int32Array[] = [];
  /** How many tokens each merged window stands for. Those windows come first. */
  private weights: Int32Array = new Int32Array(0);

  constructor(
    readonly order: number,
    private capacity: number,
    readonly begin: number,
  ) {}

  /** @param windows `order` words each. */
  add(windows: Int32Array): void {
    this.pieces.push(windows);
    this.count += windows.length / this.order;
    if (this.count <= this.capacity) return;
    this.merge();
    this.capacity = Math.max(this.capacity, Math.ceil(1.5 * this.count));
  }

  copyTo(windows: Int32Array, weights: Int32Array): void {
    let filled = 0;
    for (const piece of this.pieces) {
      windows.set(piece, filled);
      filled += piece.length;
    }
    weights.fill(1).set(this.weights);
  }

  private merge(): void {
    const { order, count } = this;
    const [windows, weights] = [new Int32Array(count * order), new Int32Array(count)];
    this.copyTo(windows, weights);
    this.count = mergeWindows(windows, weights, order, this.begin);
    this.pieces = [windows.slice(0, this.count * order)];
    this.weights = weights.slice(0, this.count);
  }
}

/** Moves one of each kind to the front, and returns how many kinds there are. */
function mergeWindows(
  windows: Int32Array,
  weights: Int32Array,
  order: number,
  begin: number,
): number {
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * weights.length))).fill(-1);
  const mask = slots.length - 1;
  let kept = 0;
  for (let index = 0; index < weights.length; index++) {
    const at = index * order;
    let slot = normalise(windows, at, order, begin) & mask;
    while (slots[slot] >= 0 && !same(windows, slots[slot] * order, at, order))
      slot = (slot + 1) & mask;
    if (slots[slot] >= 0) {
      weights[slots[slot]] += weights[index];
      continue;
    }
    for (let word = 0; word < order; word++) windows[kept * order + word] = windows[at + word];
    weights[kept] = weights[index];
    slots[slot] = kept++;
  }
  return kept;
}

/** Blanks what lies before the start of the sentence, and returns the window's hash. */
function normalise(windows: Int32Array, start: number, order: number, begin: number): number {
  let hash = windows[start];
  for (let at = start + 1; at < start + order; at++) {
    if (windows[at - 1] === begin) windows[at] = begin;
    hash = hashPair(hash, windows[at]);
  }
  return hash;
}

function same(windows: Int32Array, left: number, right: number, order: number): boolean {
  let word = 0;
  while (word < order && windows[left + word] === windows[right + word]) word++;
  return word === order;
}
