import { concatenate, MaxHeap, Random } from '@noisy-channel/core';
import type { Mixtures } from './gaussian-kernel.js';

/** A Gaussian with fewer frames is dropped, unless it is its state's largest. */
const LEAST_FRAMES = 6;
/** A state grows only while its Gaussians would have this many frames each. */
const FRAMES_TO_SPLIT = 25;
/** States share the Gaussians in proportion to this power of their frames. */
const SHARE_POWER = 0.4;
/** Each variance leans on its state's average as if that were this many frames more. */
const STATE_PRIOR_FRAMES = 100;
/** And that average leans on the whole model's in the same way. */
const VARIANCE_PRIOR_FRAMES = 20;
/** The floor under a variance, as a share of the average over all Gaussians. */
const VARIANCE_FLOOR = 0.4;
const LEAST_VARIANCE = 1e-4;
/** How far the halves of a split Gaussian move from its mean, in standard deviations. */
const SPLIT_DISTANCE = 0.2;

export interface Component {
  frames: number;
  mean: Float32Array;
  variance: Float32Array;
}

/** From a count, sums and sums of squares. */
export function componentOf(statistics: Float64Array): Component {
  const dimensions = (statistics.length - 1) / 2;
  const frames = statistics[0];
  const both = new Float32Array(2 * dimensions);
  const [mean, variance] = [both.subarray(0, dimensions), both.subarray(dimensions)];
  for (let dimension = 0; dimension < dimensions && frames > 0; dimension++) {
    const average = statistics[1 + dimension] / frames;
    mean[dimension] = average;
    variance[dimension] = Math.max(
      0,
      statistics[1 + dimensions + dimension] / frames - average * average,
    );
  }
  return { frames, mean, variance };
}

export function addRow(total: Float64Array, rows: Float64Array, row: number): void {
  const start = row * total.length;
  for (let at = 0; at < total.length; at++) total[at] += rows[start + at];
}

function framesOf(components: readonly Component[]): number {
  return components.reduce((sum, { frames }) => sum + frames, 0);
}

/** The components' average variance, leaning on a prior. */
function pooledVariance(components: readonly Component[], prior: Float32Array): Float32Array {
  const total = framesOf(components) + VARIANCE_PRIOR_FRAMES;
  const pooled = prior.map((value) => (value * VARIANCE_PRIOR_FRAMES) / total);
  for (const { frames, variance } of components) {
    for (let at = 0; at < pooled.length; at++) pooled[at] += (variance[at] * frames) / total;
  }
  return pooled;
}

function smoothVariances(mixture: readonly Component[], average: Float32Array): void {
  const ofState = pooledVariance(mixture, average);
  for (const { frames, variance } of mixture) {
    const share = STATE_PRIOR_FRAMES / (frames + STATE_PRIOR_FRAMES);
    for (let at = 0; at < variance.length; at++) {
      const smoothed = variance[at] + share * (ofState[at] - variance[at]);
      variance[at] = Math.max(smoothed, VARIANCE_FLOOR * average[at], LEAST_VARIANCE);
    }
  }
}

/** Halves the component with the most frames. */
export function splitLargest(mixture: Component[], random: Random): void {
  const largest = mixture.reduce((best, other) => (other.frames > best.frames ? other : best));
  largest.frames /= 2;
  const twin = { ...largest, mean: largest.mean.slice() };
  largest.variance.forEach((variance, at) => {
    const step = (random.next() < 0.5 ? -1 : 1) * SPLIT_DISTANCE * Math.sqrt(variance);
    largest.mean[at] += step;
    twin.mean[at] -= step;
  });
  mixture.push(twin);
}

function grow(mixtures: Component[][], target: number): void {
  const frames = mixtures.map(framesOf);
  const limits = mixtures.map(({ length }, state) =>
    Math.min(2 * length, frames[state] / FRAMES_TO_SPLIT),
  );
  const wanting = new MaxHeap();
  const offer = (state: number): void => {
    const { length } = mixtures[state];
    if (length + 1 <= limits[state]) wanting.push(state, frames[state] ** SHARE_POWER / length);
  };
  for (const state of mixtures.keys()) offer(state);
  let count = mixtures.reduce((sum, { length }) => sum + length, 0);
  for (const random = new Random(count); count < target && wanting.size > 0; count++) {
    const state = wanting.pop();
    splitLargest(mixtures[state], random);
    offer(state);
  }
}

export function toMixtures(mixtures: readonly Component[][]): Mixtures {
  const all = mixtures.flat();
  const offsets = new Int32Array(mixtures.length + 1);
  const weights = mixtures.flatMap((mixture, state) => {
    offsets[state + 1] = offsets[state] + mixture.length;
    const total = framesOf(mixture);
    return mixture.map(({ frames }) => (total > 0 ? frames / total : 1));
  });
  return {
    dimensions: all[0].mean.length,
    offsets,
    weights: Float32Array.from(weights),
    means: concatenate(
      Float32Array,
      all.map(({ mean }) => mean),
    ),
    variances: concatenate(
      Float32Array,
      all.map(({ variance }) => variance),
    ),
  };
}

/** Fits each state's Gaussians to their statistics, then splits some until there are `target`. */
export function fitMixtures(
  offsets: Int32Array,
  dimensions: number,
  statistics: Float64Array,
  target: number,
): Mixtures {
  const width = 1 + 2 * dimensions;
  const everything = new Float64Array(width);
  const mixtures = Array.from(offsets.subarray(1), (end, state) => {
    const mixture: Component[] = [];
    for (let gaussian = offsets[state]; gaussian < end; gaussian++) {
      addRow(everything, statistics, gaussian);
      mixture.push(componentOf(statistics.subarray(gaussian * width, (gaussian + 1) * width)));
    }
    mixture.sort((a, b) => b.frames - a.frames);
    return mixture.filter(({ frames }, rank) => rank === 0 || frames >= LEAST_FRAMES);
  });
  const overall = { ...componentOf(everything), frames: 0 };
  const average = pooledVariance(mixtures.flat(), overall.variance);
  for (const mixture of mixtures) {
    // A state that training never met sounds like anything.
    const unseen = mixture[0].frames < 1;
    if (unseen) mixture[0] = { ...overall, variance: overall.variance.slice() };
    smoothVariances(mixture, unseen ? overall.variance : average);
  }
  grow(mixtures, target);
  return toMixtures(mixtures);
}
