export const MODEL_NAMES = ['ibm1', 'diagonal', 'hmm', 'joint'] as const;
export type ModelName = (typeof MODEL_NAMES)[number];

/** How a pass explains word order. */
export type Stage = 'ibm1' | 'diagonal' | 'hmm';

/** Every setting that makes one model differ from another. */
export interface Recipe {
  /** One for each pass of training. The last also aligns. */
  stages: Stage[];
  /** Passes that count the geometric mean of the two posteriors, while their product is tiny. */
  softPasses: number;
  /** The prior probability that a word translates nothing. */
  nullProbability: number;
  /** How strongly the diagonal stage prefers links near the diagonal. */
  tension: number;
  /** Words back off to their first letters: at most two lengths, the longer first. */
  stemLengths: number[];
  /** For words and for each stem length, the weight of the next level, in links. */
  smoothing: number[];
  /** How much of each count is given to the next level, which makes the tables sparse. */
  discount: number;
  /** A pair is dropped once it has less than this share of the rarer word's occurrences. */
  pruning: number;
  /** How many of the most frequent words have jumps of their own. */
  jumpWords: number;
  /** The weight of the common jump distribution in each context's own, in jumps. */
  jumpSmoothing: number;
  /** The confidence that a link needs under `posterior` symmetrisation. */
  threshold: number;
}

function repeat(stage: Stage, passes: number): Stage[] {
  return Array.from({ length: passes }, () => stage);
}

const CLASSIC: Omit<Recipe, 'stages'> = {
  softPasses: 1,
  nullProbability: 0.08,
  tension: 4,
  stemLengths: [],
  smoothing: [1],
  discount: 0,
  pruning: 0.002,
  jumpWords: 0,
  jumpSmoothing: 1,
  threshold: 0.4,
};

export const RECIPES: Record<ModelName, Recipe> = {
  ibm1: { ...CLASSIC, stages: repeat('ibm1', 5) },
  diagonal: { ...CLASSIC, stages: repeat('diagonal', 3) },
  hmm: { ...CLASSIC, stages: [...repeat('ibm1', 3), ...repeat('hmm', 4)], softPasses: 3 },
  joint: {
    ...CLASSIC,
    stages: [...repeat('diagonal', 3), ...repeat('hmm', 4)],
    softPasses: 2,
    stemLengths: [5, 3],
    smoothing: [5, 5, 5],
    discount: 0.5,
    jumpWords: 100,
    jumpSmoothing: 30,
  },
};
