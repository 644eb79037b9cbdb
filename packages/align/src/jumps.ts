import { sum } from './lexical-model.js';

/** As in assembly/hmm.ts: jumps from -REACH to REACH, then all longer ones back, then on. */
export const REACH = 7;
export const JUMPS: number = 2 * REACH + 3;

/** Keeps every jump possible. */
const LEAST_WEIGHT = 1e-6;

/**
 * Jump weights for each context, from how often each jump was taken and how often it was open.
 * A sentence's ends close some jumps; dividing by the openings allows for that, and makes this
 * a step that cannot lower the likelihood (a minorise-maximise step, as for Bradley-Terry models).
 */
export function estimateJumps(counts: Float32Array, smoothing: number): Float32Array {
  const contexts = counts.length / (2 * JUMPS);
  const pooled = new Float32Array(2 * JUMPS);
  counts.forEach((count, index) => (pooled[index % pooled.length] += count));
  const common = smoothed(pooled, firstGuess(), smoothing);
  const weights = new Float32Array(contexts * JUMPS);
  for (let context = 0; context < contexts; context++) {
    weights.set(smoothed(counts.subarray(2 * JUMPS * context), common, smoothing), JUMPS * context);
  }
  return weights;
}

function firstGuess(): Float32Array {
  return normalised(
    new Float32Array(JUMPS).map((_, jump) =>
      jump > 2 * REACH ? 0.3 : 1 / (1 + Math.abs(jump - REACH - 1)),
    ),
  );
}

function smoothed(counts: Float32Array, prior: Float32Array, strength: number): Float32Array {
  return normalised(
    prior.map((weight, jump) => {
      const openings = counts[JUMPS + jump] + strength;
      return openings > 0 ? (counts[jump] + strength * weight) / openings : weight;
    }),
  );
}

function normalised(weights: Float32Array): Float32Array {
  const total = sum(weights);
  return weights.map((weight) => Math.max(weight / total, LEAST_WEIGHT));
}
