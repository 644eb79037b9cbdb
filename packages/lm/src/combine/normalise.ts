import { isPresent, type ModelLevel, type WholeTables } from '../tables/section.js';
import { markStates, withBackoff } from '../tables/whole-tables.js';
import { BEGIN, IMPOSSIBLE } from '../words.js';

export function fromLog(logProbability: number): number {
  return Math.exp(logProbability * Math.LN10);
}

/** Sums of 32-bit probabilities cannot tell less mass than this from none. */
const LEAST_MASS = 1e-7;

/** The probability that a context's n-grams leave to other words: there, and one word shorter. */
export function massLeft(
  { starts, lower, logProbabilities }: ModelLevel,
  context: number,
  below: Float32Array,
): { here: number; shorter: number } {
  let here = 1;
  let shorter = 1;
  for (let entry = starts[context]; entry < starts[context + 1]; entry++) {
    if (!isPresent(logProbabilities[entry])) continue;
    here -= fromLog(logProbabilities[entry]);
    shorter -= fromLog(below[lower[entry]]);
  }
  return { here: Math.max(here, LEAST_MASS), shorter: Math.max(shorter, LEAST_MASS) };
}

/** The unigrams as predictions, which `<s>` never is. */
export function predictedUnigrams({ unigrams, vocabulary }: WholeTables): Float32Array {
  return unigrams.with(vocabulary.idOf(BEGIN), IMPOSSIBLE);
}

/** Sets every back-off weight so that its context's distribution sums to 1. */
export function normalise(tables: WholeTables): WholeTables {
  let below = predictedUnigrams(tables);
  for (const level of tables.levels) {
    for (let context = 0; context < level.backoffs.length; context++) {
      const { here, shorter } = massLeft(level, context, below);
      level.backoffs[context] = Math.log10(here / shorter);
    }
    below = withBackoff(level, below);
  }
  return markStates(tables);
}
