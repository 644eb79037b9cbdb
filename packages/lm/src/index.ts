export { readArpa } from './arpa/read-arpa.js';
export { LANGUAGE_MODEL, loadLanguageModel, saveLanguageModel, writeArpa } from './files.js';
export type { NgramVisitor } from './model/automaton.js';
export { LanguageModel } from './model/language-model.js';
export type { TrainingOptions } from './train/options.js';
export { trainLanguageModel } from './train/train.js';
export {
  classCorpus,
  clusterWords,
  DEFAULT_CLASSES,
  MAX_CLASSES,
  type ClusterOptions,
  type WordClasses,
} from './classes/cluster-words.js';
