export { alignmentScore, parseLinks, type AlignmentScore, type WordLink } from './aer.js';
export {
  bleu,
  BLEU_STATISTICS,
  BLEU_TOKENIZERS,
  BleuReferences,
  bleuScore,
  type BleuOptions,
} from './bleu.js';
export {
  bootstrap,
  pairedBootstrap,
  type BootstrapOptions,
  type Comparison,
  type Estimate,
} from './bootstrap.js';
export { chrf } from './chrf.js';
export { corpusScore, sentenceStatistics, sumStatistics, type Metric } from './metric.js';
export { wer, wordErrorsOf, type WerOptions, type WordErrors } from './wer.js';
