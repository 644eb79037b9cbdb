import type { Recipe as StoredRecipe } from '@noisy-channel/schema/align/v1/aligner';
import type { Symmetrization } from '../links/choose-links.js';

export const MODEL_NAMES = ['cooccurrence', 'ibm1', 'diagonal', 'hmm', 'ibm3', 'joint'] as const;
export type ModelName = (typeof MODEL_NAMES)[number];

/** How a pass explains word order. */
export type Stage = Exclude<ModelName, 'joint'>;

/** The fields are described in aligner.proto. */
export interface Recipe extends Omit<StoredRecipe, '$type'> {
  stages: Stage[];
  symmetrization: Symmetrization;
}

export function repeat(stage: Stage, passes: number): Stage[] {
  return Array.from({ length: passes }, () => stage);
}

export function lastStage({ stages }: Recipe): Stage {
  return stages[stages.length - 1];
}

const CLASSIC: Omit<Recipe, 'stages'> = {
  softPasses: 1,
  nullProbability: 0.08,
  tension: 4,
  stemLengths: [],
  shapes: false,
  smoothing: [1],
  discount: 0,
  singletonWeight: 1,
  spellingLinks: 0,
  pruning: 0.002,
  contextWords: 0,
  contextClasses: 1,
  jumpSmoothing: 30,
  affinity: 0.3,
  neighbourWeight: 0,
  leaning: false,
  threshold: 0.4,
  symmetrization: 'grow-diag-final-and',
};

const HMM: Recipe = {
  ...CLASSIC,
  stages: [...repeat('ibm1', 3), ...repeat('hmm', 3)],
  softPasses: 3,
};

export const RECIPES: Record<ModelName, Recipe> = {
  cooccurrence: { ...CLASSIC, stages: ['cooccurrence'] },
  ibm1: { ...CLASSIC, stages: repeat('ibm1', 4) },
  diagonal: { ...CLASSIC, stages: repeat('diagonal', 3) },
  hmm: HMM,
  ibm3: { ...HMM, stages: [...HMM.stages, ...repeat('ibm3', 2)] },
  joint: {
    ...HMM,
    stages: [...repeat('diagonal', 2), ...repeat('hmm', 4)],
    nullProbability: 0.15,
    tension: 2,
    stemLengths: [5, 3],
    shapes: true,
    smoothing: [15, 8, 8],
    discount: 1,
    singletonWeight: 0.1,
    spellingLinks: 10,
    contextWords: 300,
    contextClasses: 40,
    neighbourWeight: 0.25,
    leaning: true,
    symmetrization: 'posterior',
  },
};
