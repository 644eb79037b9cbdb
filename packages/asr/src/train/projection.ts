import type { Job } from '@noisy-channel/core';
import type { ModelPart } from '@noisy-channel/schema';
import { RowTransform } from '../adapt/row-transform.js';
import { scatterByState, withOnes } from '../adapt/scatter.js';
import { contextWindows } from '../features/context.js';
import { FeaturePipeline } from '../features/pipeline.js';
import { asMatrix, newMatrix, rowRange, transpose, type Matrix } from '../math/matrix.js';
import { multiply, multiplyTransposed } from '../math/multiply.js';
import { Cholesky, eigenvectors } from '../math/symmetric.js';
import { ContextTree } from '../model/context-tree.js';
import { SPECIAL_STATES } from '../model/phones.js';
import { featuresOf } from './features-job.js';
import { rowsOf, spansOf, tiedStatesOf, type Shard } from './shard.js';
import { SUMMING, toStatistics, type SumTypes } from './sums.js';
import type { TrainingSet } from './training-set.js';

/** Keeps the covariance invertible when neighbouring frames repeat each other. */
const LDA_RIDGE = 1e-3;
const MLLT_ROUNDS = 12;
const MLLT_SWEEPS = 4;

interface Types extends SumTypes {
  shard: Shard;
  parameters: { pipeline: ModelPart; tree: ModelPart };
}

function addTo(sums: Float64Array, start: number, values: Float32Array): void {
  for (let at = 0; at < values.length; at++) sums[start + at] += values[at];
}

/** Of the windows of cepstra around speech: each state's count and sums, and the outer products of all. */
export const windowsJob: Job<Types> = {
  name: 'asr/windows',
  label: () => 'LDA',
  map(shard, parameters) {
    if (shard.isCopy) return {};
    const pipeline = FeaturePipeline.fromPart(parameters.pipeline);
    const tree = ContextTree.fromPart(parameters.tree);
    const states = tiedStatesOf(shard, tree);
    const width = pipeline.windowLength;
    const [counts, sums] = [new Float64Array(tree.states), new Float64Array(tree.states * width)];
    const products = new Float64Array(width * width);
    for (const span of spansOf(shard)) {
      const normalized = pipeline.normalize(rowsOf(shard.cepstra, span), shard.moments[span.batch]);
      const { values, stride } = contextWindows(normalized);
      const own = states.subarray(span.start, span.end);
      const speech = newMatrix(own.filter((state) => state >= SPECIAL_STATES).length, width);
      for (let frame = 0, row = 0; frame < own.length; frame++) {
        if (own[frame] < SPECIAL_STATES) continue;
        const window = values.subarray(frame * stride, frame * stride + width);
        speech.values.set(window, width * row++);
        addTo(sums, own[frame] * width, window);
        counts[own[frame]]++;
      }
      addTo(products, 0, multiplyTransposed(speech, speech).values);
    }
    return { statistics: toStatistics(counts, sums, products) };
  },
  ...SUMMING,
};

/** For each state, the outer products of its frames, each with a 1 added. */
export const scatterJob: Job<Types> = {
  name: 'asr/scatter',
  label: () => 'MLLT',
  map(shard, parameters) {
    if (shard.isCopy) return {};
    const pipeline = FeaturePipeline.fromPart(parameters.pipeline);
    const tree = ContextTree.fromPart(parameters.tree);
    const { states, products } = scatterByState(
      withOnes(featuresOf(shard, pipeline)),
      tiedStatesOf(shard, tree),
    );
    const sums = new Float64Array(tree.states * products.columns);
    states.forEach((state, row) => {
      sums.set(rowRange(products, row, row + 1).values, state * products.columns);
    });
    return { statistics: toStatistics(sums) };
  },
  ...SUMMING,
};

/** The directions, as columns, in which states differ most for how much each varies within itself. */
export function discriminants(
  [counts, sums, products]: Float64Array[],
  dimensions: number,
): Matrix {
  const width = sums.length / counts.length;
  const frames = counts.reduce((sum, count) => sum + count);
  const within = products.map((product) => product / frames);
  const centre = new Float64Array(width);
  const states = [...counts.keys()].filter((state) => counts[state] > 0);
  const means = states.map((state) => {
    const mean = sums.slice(state * width, (state + 1) * width).map((sum) => sum / counts[state]);
    const share = counts[state] / frames;
    for (let row = 0; row < width; row++) {
      centre[row] += share * mean[row];
      for (let at = 0; at < width; at++) within[row * width + at] -= share * mean[row] * mean[at];
    }
    return mean;
  });
  const solver = new Cholesky(within, width, LDA_RIDGE);
  const spread = newMatrix(states.length, width);
  means.forEach((mean, row) => {
    const weight = Math.sqrt(counts[states[row]] / frames);
    spread.values.set(
      solver.whiten(mean.map((value, at) => weight * (value - centre[at]))),
      row * width,
    );
  });
  const directions = newMatrix(dimensions, width);
  eigenvectors(multiplyTransposed(spread, spread).values, width)
    .slice(0, dimensions)
    .forEach((vector, row) => {
      directions.values.set(solver.whitenTransposed(vector), row * width);
    });
  return transpose(directions);
}

/** The speech states' frame counts, and their covariances as rows. */
function covariancesOf(scatters: Float64Array, dimensions: number): [number[], Matrix] {
  const width = dimensions + 1;
  const counts: number[] = [];
  const values = new Float32Array(scatters.length);
  let to = 0;
  for (let start = SPECIAL_STATES * width ** 2; start < scatters.length; start += width ** 2) {
    const sums = start + dimensions * width;
    const frames = scatters[sums + dimensions];
    if (frames <= width) continue;
    counts.push(frames);
    for (let row = 0; row < dimensions; row++) {
      for (let at = 0; at < dimensions; at++) {
        const product = scatters[start + row * width + at];
        values[to++] = (product - (scatters[sums + row] * scatters[sums + at]) / frames) / frames;
      }
    }
  }
  return [counts, asMatrix(values.subarray(0, to), dimensions ** 2)];
}

/** The transform, as columns, after which diagonal Gaussians fit the states best (MLLT; Gales 1999). */
export function decorrelation(scatters: Float64Array, dimensions: number): Matrix {
  const [counts, covariances] = covariancesOf(scatters, dimensions);
  const frames = counts.reduce((sum, count) => sum + count, 0);
  const transform = new RowTransform(dimensions, dimensions);
  for (let round = 0; round < MLLT_ROUNDS && frames > 0; round++) {
    const { values } = transform.matrix;
    const squares = newMatrix(dimensions ** 2, dimensions);
    for (let pair = 0, to = 0; pair < squares.rows; pair++) {
      const [first, second] = [Math.floor(pair / dimensions), pair % dimensions];
      for (let row = 0; row < values.length; row += dimensions)
        squares.values[to++] = values[row + first] * values[row + second];
    }
    const weights = multiply(covariances, squares).values.map(
      (variance, at) => counts[Math.floor(at / dimensions)] / Math.max(variance, 1e-3),
    );
    const quadratic = multiplyTransposed(asMatrix(weights, dimensions), covariances);
    transform.improve(
      { frames, quadratic, linear: newMatrix(dimensions, dimensions) },
      MLLT_SWEEPS,
    );
  }
  return transpose(transform.matrix);
}

/** Learns LDA and then MLLT from the set's alignment, to take the place of the derivatives. */
export async function learnProjection(
  set: TrainingSet,
  plain: FeaturePipeline,
  tree: ContextTree,
): Promise<FeaturePipeline> {
  const sumsOf = async (job: Job<Types>, pipeline: FeaturePipeline): Promise<Float64Array[]> =>
    (await set.run(job, { pipeline: pipeline.toPart(), tree: tree.toPart() })).totals[0].load();
  const lda = discriminants(await sumsOf(windowsJob, plain), plain.dimensions);
  const [scatters] = await sumsOf(scatterJob, plain.withProjection(lda));
  return plain.withProjection(multiply(lda, decorrelation(scatters, plain.dimensions)));
}
