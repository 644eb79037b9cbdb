import type { Smoother } from './smoother.js';

/**
 * Add-k. It uses only the longest context and is uniform where that was never seen, so in back-off
 * form every shorter context is uniform. A pruned n-gram counts as unseen.
 */
export function laplace(added: number, predictable: number): Smoother {
  return ({ counts, threshold, shorter, probabilities }, from, to, longest) => {
    if (!longest) {
      for (let entry = from; entry < to; entry++) probabilities[entry] = shorter[entry];
      return 1;
    }
    let total = added * predictable;
    for (let entry = from; entry < to; entry++)
      if (counts[entry] > threshold) total += counts[entry];
    for (let entry = from; entry < to; entry++)
      probabilities[entry] = (counts[entry] + added) / total;
    return (added * predictable) / total;
  };
}
