export {
  ALIGNER_KIND,
  alignerFromPart,
  DIRECTIONS,
  loadAligner,
  saveAligner,
  type Aligner,
  type Direction,
} from './aligner.js';
export {
  FILTER_DEFAULTS,
  filterPairs,
  REASONS,
  type FilteredCorpus,
  type FilterOptions,
  type Reason,
  type Verdict,
} from './filter.js';
export { MAX_SENTENCE_LENGTH } from './inference/grid.js';
export { readDictionary, type Dictionary } from './input/dictionary.js';
export { readPairBatches, readPairs, type PairInput } from './input/pairs.js';
export { Syntax } from './input/syntax.js';
export { LEXICON_DEFAULTS, lexiconOf, type LexiconEntry, type LexiconOptions } from './lexicon.js';
export { SYMMETRIZATIONS, type LinkChoice, type Symmetrization } from './links/choose-links.js';
export { formatLinks, linksOfPair, type Link } from './links/links.js';
export { HEURISTICS, symmetrize, type Heuristic } from './links/symmetrize.js';
export { MODEL_NAMES, type ModelName } from './model/recipes.js';
export { PairAligner } from './pair-aligner.js';
export type { Picture } from './picture/picture.js';
export { drawSvg } from './picture/svg.js';
export { drawText } from './picture/text.js';
export { streamScores } from './score-stream.js';
export type { TextOptions } from './session.js';
export {
  applyAligner,
  MAX_ITERATIONS,
  scorePairs,
  trainAligner,
  type AlignerOptions,
  type Alignment,
  type ApplyOptions,
} from './train.js';
