import type { Job } from '@noisy-channel/core';
import { Recycled } from '../recycled.js';
import { smootherFor, usesContinuations, type Smoothing } from '../smoothing/methods.js';
import type { Distributions, Smoother } from '../smoothing/smoother.js';
import { outlineSection } from '../tables/outline.js';
import type { CountLevel, ModelLevel, Outline, Section } from '../tables/section.js';
import { smoothingCounts, withAllBigrams, type Bigrams, type Tally } from './tally-job.js';

interface EstimateParameters {
  smoothing: Smoothing;
  /** Each word's probability without context. */
  unigrams: Float64Array;
  begin: number;
  splitWords: number[];
  splitBigrams: Tally['splitBigrams'];
}

interface Estimating {
  shard: Section<CountLevel>;
  parameters: EstimateParameters;
  output: Section<ModelLevel>;
  statistics: Outline;
  total: Outline | undefined;
}

const scratchSpaces: Recycled<Float64Array> = new Recycled();

/**
 * Turns counts into probabilities. Each outline gets a partition to itself, by level and then by
 * section, so that it is stored apart from its section and can be loaded alone.
 */
export const estimateJob: Job<Estimating> = {
  name: 'lm/estimate',
  label: () => 'estimating probabilities',
  partitions: ({ smoothing, splitWords }) => (smoothing.constants.length - 1) * splitWords.length,
  map({ levels, continued }, parameters, { index }) {
    const { splitWords, splitBigrams, unigrams } = parameters;
    const output = {
      levels: estimate(levels, splitBigrams[splitWords[index]], parameters),
      continued,
    };
    const statistics: Outline[] = [];
    outlineSection(output, unigrams.length).forEach((outline, depth) => {
      statistics[depth * splitWords.length + index] = outline;
    });
    return { output, statistics };
  },
  reduce() {
    let only: Outline | undefined;
    return { add: (outline) => (only = outline), finish: () => only };
  },
};

/** Each word's probability without context, smoothed towards the uniform distribution. */
export function estimateUnigrams(
  { counts, adjusted }: Bigrams,
  smoothing: Smoothing,
  begin: number,
): Float64Array {
  const shorter = new Float64Array(counts.length).fill(1 / smoothing.predictable);
  shorter[begin] = 0;
  const probabilities = new Float64Array(counts.length);
  const level = { counts, threshold: 0, adjusted, shorter, probabilities };
  const backoff = smootherFor(smoothing, 1)(
    level,
    0,
    counts.length,
    smoothing.constants.length === 1,
  );
  return probabilities.map((own, word) => (counts[word] > 0 ? own : backoff * shorter[word]));
}

function estimate(
  counted: CountLevel[],
  bigrams: Bigrams | undefined,
  { smoothing, unigrams, begin }: EstimateParameters,
): ModelLevel[] {
  const levels = bigrams ? withAllBigrams(counted, bigrams) : counted;
  const continuations = usesContinuations(smoothing.method);
  const room = Math.max(...levels.map(({ counts }) => counts.length));
  const scratch = scratchSpaces.get(
    ({ length }) => length >= 3 * room,
    () => new Float64Array(4 * room),
  );
  const scratchArray = (index: number, length: number): Float64Array =>
    scratch.subarray(index * room, index * room + length);
  let below = unigrams;
  return levels.map(({ counts, ...level }, depth) => {
    const distributions = {
      counts,
      threshold: smoothing.thresholds[depth + 1],
      adjusted:
        depth === 0 && bigrams ? bigrams.adjusted : smoothingCounts(levels, depth, continuations),
      shorter: gather(below, level.lower, scratchArray(0, counts.length)),
      probabilities: (below = scratchArray(1, counts.length)),
    };
    const smoother = smootherFor(smoothing, depth + 2);
    const weights = scratchArray(2, level.firstWords.length);
    smoothLevel(
      levels[depth],
      distributions,
      smoother,
      depth + 1 === levels.length,
      begin,
      weights,
    );
    return { ...level, ...toLogLevel(level.starts, distributions, weights) };
  });
}

function gather(values: Float64Array, indices: Int32Array, into: Float64Array): Float64Array {
  for (let index = 0; index < indices.length; index++) into[index] = values[indices[index]];
  return into;
}

function smoothLevel(
  { firstWords, starts }: CountLevel,
  distributions: Distributions,
  smoother: Smoother,
  highest: boolean,
  begin: number,
  weights: Float64Array,
): void {
  for (let context = 0; context < firstWords.length; context++) {
    const longest = highest || firstWords[context] === begin;
    weights[context] = smoother(distributions, starts[context], starts[context + 1], longest);
  }
}

function toLogLevel(
  starts: Int32Array,
  distributions: Distributions,
  weights: Float64Array,
): Pick<ModelLevel, 'logProbabilities' | 'backoffs'> {
  const { counts, threshold, probabilities } = distributions;
  if (threshold > 0) backOffPruned(starts, distributions, weights);
  const logProbabilities = toLogs(probabilities);
  if (threshold > 0) dropPruned(logProbabilities, counts, threshold);
  return { logProbabilities, backoffs: toLogs(weights) };
}

function dropPruned(logProbabilities: Float32Array, counts: Int32Array, threshold: number): void {
  for (let entry = 0; entry < counts.length; entry++) {
    if (counts[entry] <= threshold) logProbabilities[entry] = NaN;
  }
}

/** Longer contexts still need the probability of a pruned entry. A context with no other is no state. */
function backOffPruned(
  starts: Int32Array,
  { counts, threshold, shorter, probabilities }: Distributions,
  weights: Float64Array,
): void {
  for (let context = 0; context < weights.length; context++) {
    let isState = false;
    for (let entry = starts[context]; entry < starts[context + 1]; entry++) {
      if (counts[entry] > threshold) isState = true;
      else probabilities[entry] = weights[context] * shorter[entry];
    }
    if (!isState) weights[context] = NaN;
  }
}

function toLogs(values: Float64Array): Float32Array {
  const logs = new Float32Array(values.length);
  for (let index = 0; index < values.length; index++)
    logs[index] = Math.log(values[index]) * Math.LOG10E;
  return logs;
}
