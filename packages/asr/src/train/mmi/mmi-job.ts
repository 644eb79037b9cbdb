import type { Job } from '@noisy-channel/core';
import { partOf, type ModelPart } from '@noisy-channel/schema';
import { acousticsFromPart, acousticsToPart } from '../../model/acoustic-model.js';
import { Gaussians } from '../../model/gaussians.js';
import type { Shard } from '../shard.js';
import { SUMMING, toStatistics, type SumTypes } from '../sums.js';
import { extendedBaumWelch } from './extended-baum-welch.js';
import { compareWithRivals, type Criterion } from './statistics.js';

interface Discrimination extends Criterion {
  /** With Gaussians for its emissions. */
  model: ModelPart;
  /** The objective that each round found, for each frame. */
  objectives: number[];
  rounds: number;
}

/** Maximum mutual information training of the Gaussians, on the shards' lattices. */
export const mmiJob: Job<SumTypes & { shard: Shard; parameters: Discrimination }> = {
  name: 'asr/mmi',
  label: ({ objectives, rounds }) => `MMI, round ${objectives.length + 1} of ${rounds}`,

  map({ features, lattice }, parameters) {
    if (!lattice || lattice.references.length === 0) return {};
    const model = acousticsFromPart(parameters.model);
    const { emissions } = model;
    const [wanted, unwanted] = [emissions.accumulator(false), emissions.accumulator(false)];
    wanted.load(features);
    unwanted.load(features);
    const objective = compareWithRivals(
      model,
      features,
      lattice,
      parameters,
      (state, frame, weight) => {
        (weight > 0 ? wanted : unwanted).add(state, frame, Math.abs(weight));
      },
    );
    const totals = Float64Array.of(objective, features.rows);
    return { statistics: toStatistics(wanted.finish(), unwanted.finish(), totals) };
  },

  ...SUMMING,

  update(parameters, [total]) {
    const { model, objectives, rounds } = parameters;
    const [wanted, unwanted, [objective, frames]] = total.load();
    const { mixtures } = Gaussians.fromPart(partOf(model, 'emissions'));
    const emissions = new Gaussians(extendedBaumWelch(mixtures, wanted, unwanted));
    return {
      parameters: {
        ...parameters,
        model: acousticsToPart({ ...acousticsFromPart(model), emissions }),
        objectives: [...objectives, objective / frames],
      },
      done: objectives.length + 1 === rounds,
    };
  },
};
