import { arrayOf, makePart, messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { AcousticModelInfo, CodebooksInfo } from '@noisy-channel/schema/asr/v1/model';
import { FeaturePipeline } from '../features/pipeline.js';

import { Codebooks } from './codebooks.js';
import { ContextTree } from './context-tree.js';
import type { Emissions } from './emissions.js';
import { Gaussians } from './gaussians.js';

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
}

/** The part of a model that scores features. */
export type Hmms = Pick<AcousticModel, 'tree' | 'emissions' | 'loops' | 'transitionWeight'>;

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
  const { phones, pipeline, tree, emissions, loops, transitionWeight } = model;
  return makePart(
    AcousticModelInfo,
    { phones: [...phones], transitionWeight },
    { loops },
    { features: pipeline.toPart(), tree: tree.toPart(), emissions: emissions.toPart() },
  );
}

export function acousticsFromPart(part: ModelPart): AcousticModel {
  const emissions = partOf(part, 'emissions');
  return {
    ...messageOf(part, AcousticModelInfo),
    pipeline: FeaturePipeline.fromPart(partOf(part, 'features')),
    tree: ContextTree.fromPart(partOf(part, 'tree')),
    emissions: (emissions.type === CodebooksInfo.$type ? Codebooks : Gaussians).fromPart(emissions),
    loops: arrayOf(part, 'loops', Float32Array),
  };
}
