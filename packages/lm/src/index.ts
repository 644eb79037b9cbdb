export {
  classCorpus,
  clusterWords,
  DEFAULT_CLASSES,
  MAX_CLASSES,
  type ClusterOptions,
  type WordClasses,
} from './classes/cluster-words.js';
