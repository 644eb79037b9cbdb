import type { Job } from '@noisy-channel/core';
import type { ModelPart } from '@noisy-channel/schema';
import { SpeakerAdapter } from '../adapt/speaker-adapter.js';
import { newMatrix, rowRange, type Matrix } from '../math/matrix.js';
import { ContextTree } from '../model/context-tree.js';
import { Gaussians } from '../model/gaussians.js';
import { tiedStatesOf, type Shard } from './shard.js';
import { SUMMING, toStatistics, type SumTypes } from './sums.js';

interface Normalisation {
  tree: ModelPart;
  /** One Gaussian for each state. */
  target: ModelPart;
  round: number;
  rounds: number;
}

function adaptAll(shard: Shard, states: Int32Array, adapter: SpeakerAdapter): Matrix {
  const { features, firstFrame, firstUtterance } = shard;
  const adapted = newMatrix(features.rows, features.columns);
  for (let batch = 0; batch + 1 < firstUtterance.length; batch++) {
    const [start, end] = [firstFrame[firstUtterance[batch]], firstFrame[firstUtterance[batch + 1]]];
    const own = adapter.adapt(rowRange(features, start, end), states.subarray(start, end));
    adapted.values.set(own.values, start * features.columns);
  }
  return adapted;
}

/**
 * The start of speaker-adaptive training. It fits the target to the speakers and the speakers to the
 * target in turn, and gives their adapted features at the end.
 */
export const speakersJob: Job<
  SumTypes & { shard: Shard; parameters: Normalisation; output: Matrix }
> = {
  name: 'asr/speakers',
  label: ({ round, rounds }) => `speaker transforms, round ${round + 1} of ${rounds}`,

  map(shard, { tree, target: part, round, rounds }) {
    const isLast = round + 1 === rounds;
    if (shard.isCopy && !isLast) return {};
    const target = Gaussians.fromPart(part);
    const states = tiedStatesOf(shard, ContextTree.fromPart(tree));
    const features =
      round === 0 ? shard.features : adaptAll(shard, states, new SpeakerAdapter(target.mixtures));
    if (isLast) return { output: features };
    const accumulator = target.accumulator(true);
    accumulator.load(features);
    states.forEach((state, frame) => {
      if (state >= 0) accumulator.add(state, frame, 1);
    });
    return { statistics: toStatistics(accumulator.finish()) };
  },

  ...SUMMING,

  update(parameters, [total]) {
    const { round, rounds } = parameters;
    if (round + 1 === rounds) return { parameters, done: true };
    const target = Gaussians.fromPart(parameters.target).reestimate(total.load()[0], 0).toPart();
    return { parameters: { ...parameters, target, round: round + 1 }, done: false };
  },
};
