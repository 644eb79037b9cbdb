export { readArpa } from './arpa/read-arpa.js';
export {
  classCorpus,
  clusterWords,
  DEFAULT_CLASSES,
  MAX_CLASSES,
  type ClusterOptions,
  type WordClasses,
} from './classes/cluster-words.js';
export { checkMixOptions, mixLanguageModels, type MixOptions } from './combine/mix.js';
export { pruneLanguageModel } from './combine/prune.js';
export { compactLanguageModel, expandLanguageModel } from './compact/compact.js';
export {
  checkCompactPath,
  LANGUAGE_MODEL,
  loadLanguageModel,
  provenanceOf,
  saveLanguageModel,
  writeArpa,
  arpaText,
  type Provenance,
} from './files.js';
export { MAX_ORDER, type NgramVisitor } from './model/automaton.js';
export { LanguageModel } from './model/language-model.js';
export { Predictor, type Prediction } from './query/predict.js';
export { DEFAULT_SAMPLE_LENGTH, Sampler, type SampleOptions } from './query/sample.js';
export { perplexity, scoreText, type LineScores, type Perplexity } from './query/score-text.js';
export { scoreSentence, scoreWords, type WordScore } from './query/score-words.js';
export { SMOOTHING_METHODS, type SmoothingMethod } from './smoothing/methods.js';
export { DEFAULT_ORDER, type TrainingOptions } from './train/options.js';
export { trainLanguageModel, trainLanguageModelFile } from './train/train.js';
export { clusterText, type TextClasses } from './classes/cluster-text.js';
