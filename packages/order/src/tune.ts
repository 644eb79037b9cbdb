import { onDemand, releaseAll, Runner, type Job } from '@noisy-channel/core';
import { cutShards } from '@noisy-channel/corpus';
import { BleuReferences } from '@noisy-channel/metrics';
import type { OrderModel } from './order-model.js';
import { Orderer } from './orderer.js';
import { softmax } from './softmax.js';

const ROUNDS = 2;
const BEAM = 24;
const NBEST = 24;
/** A handful of weights needs no more sentences than this, nor any very long ones. */
const MOST_SENTENCES = 2000;
const LENGTHS = { least: 2, most: 60 };

const STEPS = 150;
const STEP_SIZE = 0.05;
/** The weights sum to one, and their scores are this many times sharper when choosing an order. */
const SHARPNESS = 3;

/** A sentence's orders, by their text: their features, and their matches of 2, 3 and 4 words. */
type Pool = Record<string, { features: number[]; matches: number[] }>;

interface TuningTypes {
  shard: string[][];
  parameters: { model: OrderModel; round: number };
  state: Pool[];
  statistics: { index: number; pools: Pool[] };
  total: Pool[];
}

function weightsOf({ components }: OrderModel): number[] {
  return components.flatMap(({ weights }) => weights);
}

/** The model with other weights, scaled to sum to one. */
function withWeights(model: OrderModel, weights: readonly number[]): OrderModel {
  const total = weights.reduce((sum, weight) => sum + weight);
  const shares = weights.map((weight) => weight / total);
  const components = model.components.map((component) => ({
    ...component,
    weights: shares.splice(0, component.weights.length),
  }));
  return { ...model, components };
}

/** Each round orders the sentences, and fits the weights to all the orders found so far. */
export const tuneWeights: Job<TuningTypes> = {
  name: 'order/tune',
  label: ({ round }) => `weighing the models, round ${round + 1} of ${ROUNDS}`,
  map(sentences, { model }, { index, state }) {
    const orderer = new Orderer(model);
    const pools = sentences.map((sentence, at) => {
      const reference = new BleuReferences([sentence]);
      const pool = { ...state?.[at] };
      for (const { words, features } of orderer.order(sentence, { beam: BEAM, nbest: NBEST })) {
        const matches = reference.statistics(words).slice(3, 6);
        pool[words.join(' ')] = { features: Object.values(features), matches };
      }
      return pool;
    });
    return { state: pools, statistics: [{ index, pools }] };
  },
  reduce() {
    const shards: Pool[][] = [];
    return { add: ({ index, pools }) => (shards[index] = pools), finish: () => shards.flat() };
  },
  update({ model, round }, [total]) {
    const weights = fitWeights(total.load(), weightsOf(model));
    const parameters = { model: withWeights(model, weights), round: round + 1 };
    return { parameters, done: round + 1 === ROUNDS };
  },
};

/**
 * Climbs the expected BLEU. Every order of a bag has the same length and the same words, so that
 * is the sum of the logs of the expected matches. Steps multiply the weights, which stay positive.
 */
export function fitWeights(pools: readonly Pool[], initial: readonly number[]): number[] {
  const lists = pools.map((pool) => Object.values(pool));
  const squares = initial.map(() => 0);
  let weights = [...initial];
  for (let step = 1; step <= STEPS; step++) {
    const slopes = slopesOfBleu(lists, weights);
    const mean = slopes.reduce((sum, slope, at) => sum + slope * weights[at], 0);
    weights = weights.map((weight, at) => {
      const slope = slopes[at] - mean;
      squares[at] += slope * slope;
      return weight * Math.exp((STEP_SIZE * slope) / Math.sqrt(squares[at] / step + 1e-12));
    });
    const total = weights.reduce((sum, weight) => sum + weight);
    weights = weights.map((weight) => weight / total);
  }
  return weights;
}

function slopesOfBleu(lists: readonly Pool[string][][], weights: readonly number[]): number[] {
  // Starting from one match keeps the logs finite.
  const expected = [1, 1, 1];
  const slopes = expected.map(() => weights.map(() => 0));
  for (const orders of lists) {
    const shares = softmax(orders.map(({ features }) => SHARPNESS * dot(features, weights)));
    expected.forEach((_, length) => {
      const mean = orders.reduce((sum, { matches }, at) => sum + shares[at] * matches[length], 0);
      expected[length] += mean;
      orders.forEach(({ features, matches }, at) => {
        const pull = shares[at] * (matches[length] - mean);
        for (let feature = 0; feature < weights.length; feature++)
          slopes[length][feature] += pull * features[feature];
      });
    });
  }
  return weights.map((_, feature) =>
    expected.reduce((sum, matches, length) => sum + slopes[length][feature] / matches, 0),
  );
}

function dot(first: readonly number[], second: readonly number[]): number {
  return first.reduce((sum, value, at) => sum + value * second[at], 0);
}

/** The model with its features weighted to put the sentences' words back in their order. */
export async function tuneOrderModel(
  model: OrderModel,
  sentences: readonly string[][],
  runner: Runner = new Runner(),
): Promise<OrderModel> {
  const start = withWeights(model, weightsOf(model));
  const usable = sentences.filter(
    ({ length }) => length >= LENGTHS.least && length <= LENGTHS.most,
  );
  const stride = Math.ceil(usable.length / MOST_SENTENCES);
  const chosen = usable.filter((_, at) => at % stride === 0);
  if (chosen.length === 0 || weightsOf(model).length === 1) return start;
  const shards = cutShards(chosen.length, (at) => chosen[at].length, { least: 1000, most: 10_000 });
  const { parameters, totals } = await runner.run(
    tuneWeights,
    shards.map(({ start, end }) => onDemand(() => chosen.slice(start, end))),
    { model: start, round: 0 },
  );
  releaseAll(totals);
  return parameters.model;
}
