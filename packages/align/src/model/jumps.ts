import type { Contexts } from './contexts.js';
import { sum, sumRows } from './sum.js';

/** As in assembly/moves.ts: jumps from -REACH to REACH, then all longer ones back, then on. */
export const REACH = 7;
export const NEAR: number = 2 * REACH + 1;
export const JUMPS: number = NEAR + 2;

/** The way from one word to another in a tree: 0 to 3 steps up, then 0 to 3 steps down. */
export const TREE_STEPS = 4;

/** A context's counts: jumps taken from it, their openings, jumps taken to it, their openings. */
const COUNTS: number = 4 * JUMPS;

/** Keeps every jump possible. */
const LEAST_WEIGHT = 1e-6;
const ARRIVAL_SMOOTHING = 4;

/** Each relation in a tree follows the contexts, as one more that a jump can arrive at. */
export function emptyJumpCounts({ size, parsed }: Contexts): Float32Array {
  return new Float32Array(COUNTS * (size + (parsed ? TREE_STEPS ** 2 : 0)));
}

/** For each context, the weight of each jump from it and then a factor for each jump to it. */
export function estimateJumps(counts: Float32Array, smoothing: number): Float32Array {
  const contexts = counts.length / COUNTS;
  const pooled = sumRows(counts, COUNTS);
  const guess = new Float32Array(JUMPS).map((_, jump) =>
    jump >= NEAR ? 0.3 : 1 / (1 + Math.abs(jump - REACH - 1)),
  );
  const common = fromOpenings(pooled, normalised(guess), smoothing);
  const weights = new Float32Array(2 * JUMPS * contexts).fill(1);
  for (let context = 0; context < contexts; context++) {
    const own = counts.subarray(COUNTS * context);
    weights.set(fromOpenings(own, common, smoothing), 2 * JUMPS * context);
    // The classic HMM, with one context beside the bound, has no such factors.
    if (contexts <= 2) continue;
    for (let jump = 0; jump < JUMPS; jump++) {
      const [taken, open] = [2 * JUMPS + jump, 3 * JUMPS + jump];
      const usual = (own[open] * (pooled[taken] + 1)) / (pooled[open] + 1);
      weights[(2 * context + 1) * JUMPS + jump] =
        (own[taken] + ARRIVAL_SMOOTHING) / (usual + ARRIVAL_SMOOTHING);
    }
  }
  return weights;
}

/**
 * Weights for some choices, from how often each was taken and then how often it was open.
 * A sentence's ends close some choices. Dividing by the openings allows for that, in a step that
 * cannot lower the likelihood (minorise-maximise, as for a Bradley-Terry model).
 */
export function fromOpenings(
  counts: Float32Array,
  prior: Float32Array,
  strength: number,
): Float32Array {
  return normalised(
    prior.map((weight, choice) => {
      const openings = counts[prior.length + choice] + strength;
      return openings > 0 ? (counts[choice] + strength * weight) / openings : weight;
    }),
  );
}

export function normalised(weights: Float32Array): Float32Array {
  const total = sum(weights);
  return weights.map((weight) => Math.max(weight / total, LEAST_WEIGHT));
}
