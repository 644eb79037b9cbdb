import { arrayOf, makePart, messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { AcousticModelInfo, CodebooksInfo } from '@noisy-channel/schema/asr/v1/model';
import { FeaturePipeline } from '../features/pipeline.js';
import { Codebooks } from './codebooks.js';
import { ContextTree } from './context-tree.js';
import type { StateDurations } from './durations.js';
import type { Emissions } from './emissions.js';
import { Gaussians } from './gaussians.js';

/** What a second pass uses, once a first has shown how the speaker sounds. */
export interface Adapted {
  /** One Gaussian for each state, to which the speaker's features are fitted. */
  readonly target: Gaussians;
  /** Trained on features that were fitted in the same way. */
  readonly emissions: Emissions;
}

/** The channel: how phones sound. */
export interface AcousticModel {
  readonly phones: readonly string[];
  readonly pipeline: FeaturePipeline;
  readonly tree: ContextTree;
  readonly emissions: Emissions;
  /** For each tied state, the probability of staying in it for another frame. */
  readonly loops: Float32Array;
  /** Multiplies the transitions' log probabilities. */
  readonly transitionWeight: number;
  /** Of a trained model. */
  readonly durations?: StateDurations;
  readonly adapted?: Adapted;
}

/** The part of a model that scores features. */
export type Hmms = Pick<
  AcousticModel,
  'tree' | 'emissions' | 'loops' | 'transitionWeight' | 'durations'
>;

/** For each tied state, the log probabilities of its two transitions. */
export interface Transitions {
  stay: Float64Array;
  leave: Float64Array;
}

export function transitionsOf({ loops, transitionWeight }: Hmms): Transitions {
  return {
    stay: Float64Array.from(loops, (loop) => transitionWeight * Math.log(loop)),
    leave: Float64Array.from(loops, (loop) => transitionWeight * Math.log(1 - loop)),
  };
}

export function acousticsToPart(model: AcousticModel): ModelPart {
  const { phones, pipeline, tree, emissions, loops, transitionWeight, durations, adapted } = model;
  return makePart(
    AcousticModelInfo,
    { phones: [...phones], transitionWeight, durationWeight: durations?.weight ?? 0 },
    {
      loops,
      ...(durations && { durationMeans: durations.means, durationVariances: durations.variances }),
    },
    {
      features: pipeline.toPart(),
      tree: tree.toPart(),
      emissions: emissions.toPart(),
      ...(adapted && {
        adaptationTarget: adapted.target.toPart(),
        adaptedEmissions: adapted.emissions.toPart(),
      }),
    },
  );
}

function emissionsFromPart(part: ModelPart): Emissions {
  return (part.type === CodebooksInfo.$type ? Codebooks : Gaussians).fromPart(part);
}

export function acousticsFromPart(part: ModelPart): AcousticModel {
  const { phones, transitionWeight, durationWeight } = messageOf(part, AcousticModelInfo);
  const floats = (name: string): Float32Array => arrayOf(part, name, Float32Array);
  return {
    phones,
    transitionWeight,
    pipeline: FeaturePipeline.fromPart(partOf(part, 'features')),
    tree: ContextTree.fromPart(partOf(part, 'tree')),
    emissions: emissionsFromPart(partOf(part, 'emissions')),
    loops: floats('loops'),
    ...('durationMeans' in part.arrays && {
      durations: {
        means: floats('durationMeans'),
        variances: floats('durationVariances'),
        weight: durationWeight,
      },
    }),
    ...('adaptationTarget' in part.parts && {
      adapted: {
        target: Gaussians.fromPart(partOf(part, 'adaptationTarget')),
        emissions: emissionsFromPart(partOf(part, 'adaptedEmissions')),
      },
    }),
  };
}
