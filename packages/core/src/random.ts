import { hashPair } from './pair-map.js';

/** A seeded generator (a Weyl sequence through an integer hash): the same stream on any machine. */
export class Random {
  // In a typed array, so that values past 2^31 are never boxed.
  private readonly state: Int32Array = new Int32Array(1);

  /** Different `stream`s (a shard, a round) give unrelated sequences from one seed. */
  constructor(seed: number, stream: number = 0) {
    this.state[0] = hashPair(seed, stream);
  }

  /** Uniform in [0, 1). */
  next(): number {
    this.state[0] += 0x9e3779b9;
    let bits = this.state[0];
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  }

  /** Uniform among the integers from 0 to `bound - 1`. */
  below(bound: number): number {
    return Math.floor(this.next() * bound);
  }

  shuffle<T>(items: { length: number; [index: number]: T }): void {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const item = items[last];
      items[last] = items[other];
      items[other] = item;
    }
  }
}
