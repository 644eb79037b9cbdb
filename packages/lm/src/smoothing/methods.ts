import { interpolated } from './interpolated.js';
import { katz } from './katz.js';
import { kneserNey } from './kneser-ney.js';
import { laplace } from './laplace.js';
import type { Smoother } from './smoother.js';

export const SMOOTHING_METHODS = ['kneser-ney', 'laplace', 'good-turing', 'interpolated'] as const;

export type SmoothingMethod = (typeof SMOOTHING_METHODS)[number];

/** A method with all that it has learnt from the whole text. */
export interface Smoothing {
  method: SmoothingMethod;
  /** For each n-gram length from 1: discounts, the added count, factors or weights. */
  constants: (readonly number[])[];
  /** For each length, the highest count that is pruned. */
  thresholds: number[];
  /** The number of words, but for `<s>`. */
  predictable: number;
}

export function usesContinuations(method: SmoothingMethod): boolean {
  return method === 'kneser-ney';
}

export function smootherFor(
  { method, constants, predictable }: Smoothing,
  length: number,
): Smoother {
  const values = constants[length - 1];
  switch (method) {
    case 'kneser-ney':
      return kneserNey(values);
    case 'laplace':
      return laplace(values[0], predictable);
    case 'good-turing':
      return katz(values, predictable);
    case 'interpolated':
      return interpolated(values);
  }
}
