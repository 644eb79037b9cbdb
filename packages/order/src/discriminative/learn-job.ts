import { ExactGrid, Random, type Job } from '@noisy-channel/core';
import { countSentences, sentenceAt, type Sentences } from '@noisy-channel/corpus';
import type { ModelPart } from '@noisy-channel/schema';
import { Lexicon } from '../lexicon.js';
import { Orderer } from '../orderer.js';
import type { Example } from './batch.js';
import { Descent, type Setting } from './descent.js';
import { withRivalOrders } from './rival-orders.js';

/** The share of training over which the rate rises to its peak. It then falls to zero. */
const WARM_UP = 0.03;
const BATCH_TOKENS = 256;
/** A contest's cost grows with its sentence, so longer ones are learnt in pieces. */
const LONGEST_PIECE = 100;

const GRID = new ExactGrid(30);

interface Parameters {
  epochs: number;
  roundsPerEpoch: number;
  peakRate: number;
  setting: Setting;
  weights: Float32Array;
  shards: number;
  round: number;
  /** For training through the beam: the rest of the model that searches. */
  search?: { network: ModelPart; lexicon: ModelPart };
}

interface NetworkTypes {
  shard: Sentences;
  parameters: Parameters;
  /** Adam's moments. */
  state: Float32Array;
  /** A shard's weights, and their sum over the shards. */
  statistics: Float32Array;
  total: Float64Array;
}

/** In each round, every shard learns from a slice of its text, and their weights are averaged. */
export const learnNetwork: Job<NetworkTypes> = {
  name: 'order/learn-network',
  label: ({ round, roundsPerEpoch, epochs, search }) =>
    `discriminative model${search ? ' through the beam' : ''}, round ${round + 1} of ${epochs * roundsPerEpoch}`,
  map(shard, parameters, { index, state }) {
    const { setting, weights, round, roundsPerEpoch, epochs, peakRate } = parameters;
    const pieces = piecesOf(shard);
    new Random(index, Math.floor(round / roundsPerEpoch)).shuffle(pieces);
    const slice = pieces.filter((_, at) => at % roundsPerEpoch === round % roundsPerEpoch);
    const batches = toBatches(toExamples(slice, parameters));
    const descent = new Descent(setting, weights, new Random(index, -1 - round));
    if (state) descent.moments.values.set(state);
    batches.forEach((batch, step) => {
      const progress = (round + (step + 0.5) / batches.length) / (epochs * roundsPerEpoch);
      descent.learn(batch);
      descent.step(peakRate * Math.min(progress / WARM_UP, 1 - progress));
    });
    return { statistics: [descent.weights.values.slice()], state: descent.moments.values.slice() };
  },
  reduce({ weights }) {
    const sums = new Float64Array(weights.length);
    return {
      add(learnt): void {
        for (let at = 0; at < sums.length; at++) GRID.check((sums[at] += GRID.round(learnt[at])));
      },
      finish: () => sums,
    };
  },
  update(parameters, [total]) {
    const { weights, shards, round, epochs, roundsPerEpoch } = parameters;
    const sums = total.load();
    for (let at = 0; at < sums.length; at++) weights[at] = sums[at] / shards;
    const done = round + 1 === epochs * roundsPerEpoch;
    return { parameters: { ...parameters, round: round + 1 }, done };
  },
};

function piecesOf(shard: Sentences): Int32Array[] {
  const pieces: Int32Array[] = [];
  for (let index = 0; index < countSentences(shard); index++) {
    const words = sentenceAt(shard, index);
    for (let at = 0; at + 1 < words.length; at += LONGEST_PIECE) {
      pieces.push(words.subarray(at, at + LONGEST_PIECE));
    }
  }
  return pieces;
}

/** The examples of each piece, its right order first. */
function toExamples(pieces: readonly Int32Array[], { search, weights }: Parameters): Example[][] {
  if (!search) return pieces.map((words) => [{ words, weight: 1 }]);
  const { network, lexicon } = search;
  const part = { ...network, arrays: { ...network.arrays, weights } };
  const orderer = new Orderer({
    lowercase: false,
    lexicon,
    components: [{ name: 'network', weights: [1, 1], part }],
  });
  const vocabulary = Lexicon.fromPart(lexicon).words;
  return pieces.map((words) => withRivalOrders(words, orderer, vocabulary));
}

function toBatches(groups: readonly Example[][]): Example[][] {
  const batches: Example[][] = [];
  let tokens = Infinity;
  for (const examples of groups) {
    if (tokens >= BATCH_TOKENS) {
      batches.push([]);
      tokens = 0;
    }
    batches[batches.length - 1].push(...examples);
    tokens += examples[0].words.length;
  }
  return batches;
}
