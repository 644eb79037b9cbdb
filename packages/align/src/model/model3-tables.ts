import { fromOpenings, normalised } from './jumps.js';
import { sum, sumRows } from './sum.js';

/** Fertilities that have their own count. Each one above is `TAIL` times as likely as the last. */
export const FERTILITIES = 8;
const TAIL = 0.2;
const FERTILITY_SMOOTHING = 5;

/** Distortion depends on a link's offset from the diagonal, which is clipped to this. */
export const MOST_OFFSET = 20;
export const OFFSETS: number = 2 * MOST_OFFSET + 1;

/** What Model 3 adds to the translation table, in one direction. */
export interface Model3Tables {
  /** For each given word and fertility f, n(f + 1) / n(f). The last holds for all above it. */
  growth: Float32Array;
  distortion: Float32Array;
  /** The probability that a generated word is followed by one from NULL: p1. */
  insertion: number;
}

export function estimateModel3(
  fertility: Float32Array,
  distortion: Float32Array,
  unlinked: Float32Array,
): Model3Tables {
  const nearer = new Float32Array(OFFSETS).map((_, at) => 1 / (1 + Math.abs(at - MOST_OFFSET)));
  const links = sum(distortion.subarray(0, OFFSETS));
  return {
    growth: estimateGrowth(fertility),
    distortion: fromOpenings(distortion, normalised(nearer), 1),
    insertion: links > 0 ? Math.min(0.5, (sum(unlinked) + 1) / (links + 10)) : 0.1,
  };
}

function estimateGrowth(counts: Float32Array): Float32Array {
  const guess = (fertility: number): number => (fertility === 0 ? TAIL : TAIL ** (fertility - 1));
  const common = normalised(sumRows(counts, FERTILITIES).map((count, at) => count + guess(at)));
  const smoothed = (index: number): number =>
    counts[index] + FERTILITY_SMOOTHING * common[index % FERTILITIES];
  return counts.map((_, index) =>
    (index + 1) % FERTILITIES === 0 ? TAIL : smoothed(index + 1) / smoothed(index),
  );
}
