import { sumOf, type Smoother } from './smoother.js';

/** Katz's k: counts above it are taken as they are. */
const MOST_DISCOUNTED = 7;

/** Less mass than this is rounding error. */
const NO_MASS = 3e-6;

/**
 * The Good-Turing factor for each count from 0, after Katz (1987). As in SRILM, k falls until there
 * are n-grams with the count k + 1, and a factor outside (0, 1] is replaced by 1.
 */
export function goodTuringFactors(countsOfCounts: Float64Array): number[] {
  let most = MOST_DISCOUNTED;
  while (most > 0 && countsOfCounts[most + 1] === 0) most--;
  const common = ((most + 1) * countsOfCounts[most + 1]) / countsOfCounts[1];
  return Array.from({ length: most + 1 }, (_, count) => {
    const turing = ((count + 1) * countsOfCounts[count + 1]) / (count * countsOfCounts[count]);
    const factor = (turing - common) / (1 - common);
    return turing <= 1 && factor > NO_MASS && factor <= 1 ? factor : 1;
  });
}

/** Katz back-off: what discounting frees goes only to the words that the context has not kept. */
export function katz(factors: readonly number[], predictable: number): Smoother {
  return ({ counts, threshold, shorter, probabilities }, from, to) => {
    let [kept, keptMass, keptShorter] = [0, 0, 0];
    for (let entry = from; entry < to; entry++) {
      const count = counts[entry];
      if (count <= threshold) continue;
      kept++;
      keptMass += probabilities[entry] = count < factors.length ? count * factors[count] : count;
      keptShorter += shorter[entry];
    }
    let total = sumOf(counts, from, to);
    const complete = kept === predictable || keptShorter >= 1;
    if (complete) total = keptMass;
    // With nothing discounted, one imagined token keeps unseen words possible.
    else if (keptMass > total * (1 - NO_MASS)) total++;
    for (let entry = from; entry < to; entry++) probabilities[entry] /= total;
    return complete ? 1 : (1 - keptMass / total) / (1 - keptShorter);
  };
}
