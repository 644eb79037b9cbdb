import { ExactGrid, releaseAll, type Runner } from '@noisy-channel/core';
import type { Corpus, Vocabulary } from '@noisy-channel/corpus';
import { BUCKETS } from '../smoothing/interpolated.js';
import { mappingBetween } from '../stream.js';
import { cutWindows } from './count-job.js';
import type { Counts } from './count.js';
import { heldoutJob, type Evidence } from './heldout-job.js';

const MOST_ROUNDS = 200;
const SETTLED = 1e-4;
/** Imagined tokens on either side, which keep a weight that has little evidence from 0 and 1. */
const PRIOR = 0.5;

/** Jelinek-Mercer weights for each n-gram length and bucket, fitted to held-out text by EM. */
export async function fitInterpolationWeights(
  runner: Runner,
  { sections, partitioning, tally }: Counts,
  heldout: Corpus,
  vocabulary: Vocabulary,
): Promise<number[][]> {
  const order = tally.countsOfCounts.length;
  const mapping = mappingBetween(heldout.vocabulary, vocabulary);
  const sentences = heldout.slice(0, heldout.sentenceCount);
  const windows = cutWindows(sentences, { order: Math.max(order, 2), mapping, partitioning });
  const { splitWords } = partitioning;
  const { outputs } = await runner.run(heldoutJob, sections, { order, windows, splitWords, tally });
  const evidence = outputs.map((output) => output.load());
  releaseAll(outputs);

  // The tokens come in the order of the sections, which the sums must not depend on.
  const grid = ExactGrid.holding(heldout.tokenCount + heldout.sentenceCount);
  const weights = new Float64Array(order * BUCKETS).fill(0.5);
  for (let round = 0, change = 1; round < MOST_ROUNDS && change > SETTLED; round++) {
    const [chosen, reached] = [new Float64Array(weights.length), new Float64Array(weights.length)];
    for (const some of evidence)
      expect(some, weights, 1 / (vocabulary.size - 1), grid, chosen, reached);
    const next = chosen.map((count, cell) => (count + PRIOR) / (reached[cell] + 2 * PRIOR));
    change = Math.max(...next.map((weight, cell) => Math.abs(weight - weights[cell])));
    weights.set(next);
  }
  return Array.from({ length: order }, (_, depth) => [
    ...weights.subarray(depth * BUCKETS, (depth + 1) * BUCKETS),
  ]);
}

/** Adds up how often the tokens are expected to come down to each weight, and to stop there. */
function expect(
  { frequencies, buckets }: Evidence,
  weights: Float64Array,
  uniform: number,
  grid: ExactGrid,
  chosen: Float64Array,
  reached: Float64Array,
): void {
  const order = weights.length / BUCKETS;
  const mixed = new Float64Array(order);
  for (let at = 0; at < buckets.length; at += order) {
    let seen = 0;
    for (let shorter = uniform; seen < order && buckets[at + seen] >= 0; seen++) {
      const weight = weights[seen * BUCKETS + buckets[at + seen]];
      shorter = mixed[seen] = weight * frequencies[at + seen] + (1 - weight) * shorter;
    }
    for (let depth = seen - 1, scale = 1 / mixed[depth]; depth >= 0; depth--) {
      const cell = depth * BUCKETS + buckets[at + depth];
      reached[cell] += grid.round(scale * mixed[depth]);
      chosen[cell] += grid.round(scale * weights[cell] * frequencies[at + depth]);
      scale *= 1 - weights[cell];
    }
  }
}
