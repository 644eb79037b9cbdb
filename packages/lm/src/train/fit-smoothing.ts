import { goodTuringFactors } from '../smoothing/katz.js';
import { FALLBACK_DISCOUNTS, kneserNeyDiscounts } from '../smoothing/kneser-ney.js';
import type { Smoothing } from '../smoothing/methods.js';
import type { Settings, TrainingOptions } from './options.js';

/** The constants of a method that needs no held-out text. */
export function constantsFromCounts(
  { smoothing, addK }: Settings,
  countsOfCounts: Float64Array[],
  onWarning: TrainingOptions['onWarning'],
): Smoothing['constants'] {
  if (smoothing === 'laplace') return countsOfCounts.map(() => [addK]);
  if (smoothing === 'good-turing') {
    return countsOfCounts.map((tally, index) => (index === 0 ? [] : goodTuringFactors(tally)));
  }
  const discounts = countsOfCounts.map(kneserNeyDiscounts);
  const lengths = discounts.flatMap((found, index) => (found ? [] : index + 1));
  if (lengths.length > 0) {
    onWarning?.(
      `too few rare n-grams of length ${lengths.join(', ')} to estimate discounts from; using ${FALLBACK_DISCOUNTS.slice(1).join(', ')}.`,
    );
  }
  return discounts.map((found) => found ?? FALLBACK_DISCOUNTS);
}
