import { NoisyError } from './errors.js';

/**
 * A grid of multiples of 2^-k. Doubles on the grid add without rounding while their sum stays
 * within `limit`, so statistics rounded to it reduce to the same bits in any order and grouping.
 */
export class ExactGrid {
  readonly limit: number;
  private readonly scale: number;

  constructor(fractionBits: number) {
    this.scale = 2 ** fractionBits;
    this.limit = 2 ** (53 - fractionBits);
  }

  /** The finest grid on which sums up to `magnitude` are exact. */
  static holding(magnitude: number): ExactGrid {
    return new ExactGrid(52 - Math.ceil(Math.log2(Math.max(magnitude, 1))));
  }

  round(value: number): number {
    return Math.floor(value * this.scale + 0.5) / this.scale;
  }

  roundAll(values: Float64Array): Float64Array {
    for (let index = 0; index < values.length; index++) values[index] = this.round(values[index]);
    return values;
  }

  /** Adds rounded statistics to their totals, checking that no sum leaves the exact range. */
  add(totals: Float64Array, values: Float64Array): void {
    for (let index = 0; index < values.length; index++)
      this.check((totals[index] += values[index]));
  }

  check(total: number): void {
    if (Math.abs(total) <= this.limit) return;
    throw new NoisyError('system', `a training statistic (${total}) left the range of exact sums`);
  }
}
