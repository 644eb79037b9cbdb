export {
  aStar,
  GOAL,
  type Arcs,
  type AStarOptions,
  type AStarResult,
  type SearchSpace,
} from './a-star.js';
export { combine } from './combined-context.js';
export { stepAll, Steps, type ContextModel } from './context-model.js';
export { toDot, toOpenFst, type LabelText } from './formats.js';
export { goalOf, HypergraphBuilder, NO_LABEL, tailOf, type Hypergraph } from './hypergraph.js';
export { edgePosteriors, inside, insideOutside, type InsideOutside } from './inside-outside.js';
export { derivations, kBest, type Derivation, type KBestOptions } from './k-best.js';
export { LatticeSpace } from './lattice-space.js';
export { NGramContext, type NGramContextOptions } from './n-gram-context.js';
export { OptimisticContext } from './optimistic-context.js';
export { prune } from './prune.js';
export { coarseToFine, refine, type RefineOptions } from './refine.js';
export { ScoreBounds } from './score-bounds.js';
export {
  COUNTING,
  expectationSemiring,
  logSemiring,
  VITERBI,
  type Expectation,
  type Semiring,
  type Values,
} from './semirings.js';
export { tailSlot, type WordsOf } from './yields.js';
