export { SYMMETRIZATIONS, type Symmetrization } from './choose-links.js';
export { formatLinks } from './links.js';
export { MODEL_NAMES, type ModelName } from './recipes.js';
export { trainAligner, type AlignerOptions, type TrainedAligner } from './train.js';
