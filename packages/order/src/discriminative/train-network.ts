import { Random, releaseAll, type Runner } from '@noisy-channel/core';
import { shardCorpus, type Corpus } from '@noisy-channel/corpus';
import { makePart, type ModelPart } from '@noisy-channel/schema';
import { DiscriminativeInfo } from '@noisy-channel/schema/order/v1/order';
import type { Lexicon } from '../lexicon.js';
import { learnNetwork } from './learn-job.js';
import { LAYER_NAMES, networkAt, type Sizes } from './network.js';
import { learnFeatures } from './word-features.js';

const SIZES: Sizes = { embeddingSize: 64, stateSize: 96, contextSize: 128 };
const DROPOUT_RATE = 0.2;
/** A word seen n times passes as unseen at the rate of this over n plus this. */
const UNSEEN_WEIGHT = 1;

/** Each shard learns alone between averagings, so fewer shards learn more from the same work. */
const SHARD_TOKENS = { least: 20_000, most: 2 ** 22, count: 2 };
/** How many tokens a shard reads in a round. Rival orders go stale, so their rounds are short. */
const LOCAL = { roundTokens: 50_000, peakRate: 0.006 };
const THROUGH_BEAM = { roundTokens: 10_000, peakRate: 0.0003 };

/** By default, training reads about this many tokens, in a number of epochs within these bounds. */
const TOKEN_BUDGET = 3_000_000;
const EPOCHS = { least: 1, most: 12 };

export function defaultEpochs(tokens: number): number {
  return Math.max(EPOCHS.least, Math.min(EPOCHS.most, Math.round(TOKEN_BUDGET / tokens)));
}

export function initialWeights(sizes: Sizes, features: number): Float32Array {
  const network = networkAt(0, sizes);
  const weights = new Float32Array(network.size + features * sizes.embeddingSize);
  const random = new Random(1);
  const scatter = (first: number, length: number, reach: number): void => {
    for (let at = first; at < first + length; at++) weights[at] = reach * (2 * random.next() - 1);
  };
  for (const name of LAYER_NAMES) {
    const { address, size, rows } = network[name].weights;
    scatter(address / 4, size, 1 / Math.sqrt(rows));
  }
  scatter(network.size, weights.length - network.size, 0.1);
  return weights;
}

export interface NetworkOptions {
  /** Each token's syntactic class, if the text has syntax. */
  classOf?: Int32Array;
  epochs: number;
  beamEpochs: number;
  runner: Runner;
}

export async function trainNetwork(
  corpus: Corpus,
  lexicon: Lexicon,
  { classOf, epochs, beamEpochs, runner }: NetworkOptions,
): Promise<ModelPart> {
  const counts = corpus.wordCounts;
  const { features, lists } = learnFeatures(lexicon, counts, classOf);
  const unseenRates = Float32Array.from(counts, (count) => UNSEEN_WEIGHT / (UNSEEN_WEIGHT + count));
  const setting = { sizes: SIZES, featureLists: lists, unseenRates, dropoutRate: DROPOUT_RATE };
  const network = makePart(DiscriminativeInfo, SIZES, classOf && { classOf }, {
    features: features.toPart(),
  });
  const shards = shardCorpus(corpus, SHARD_TOKENS);
  const stages = [
    { ...LOCAL, epochs },
    { ...THROUGH_BEAM, epochs: beamEpochs, search: { network, lexicon: lexicon.toPart() } },
  ];
  let weights = initialWeights(SIZES, features.size);
  for (const { roundTokens, ...stage } of stages.filter((stage) => stage.epochs > 0)) {
    const roundsPerEpoch = Math.ceil(corpus.tokenCount / shards.length / roundTokens);
    const start = { ...stage, roundsPerEpoch, setting, weights, shards: shards.length, round: 0 };
    const { parameters, totals } = await runner.run(learnNetwork, shards, start);
    releaseAll(totals);
    ({ weights } = parameters);
  }
  return { ...network, arrays: { ...network.arrays, weights } };
}
