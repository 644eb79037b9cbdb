export {
  ConlluParser,
  looksLikeConllu,
  readConllu,
  readConlluBatches,
  ROOT,
  type ConlluWord,
} from './conllu.js';
export { Corpus, readCorpus } from './corpus.js';
export { readMatchingLines } from './matching-lines.js';
export {
  pairUp,
  readParallelCorpus,
  unequalLengths,
  type AlignedShard,
  type Links,
  type ParallelCorpus,
  type ParallelShard,
} from './parallel-corpus.js';
export {
  MAX_LINE_BYTES,
  readBlocks,
  readLineBatches,
  readLines,
  type TextBlock,
} from './read-text.js';
export {
  countSentences,
  encodeBlock,
  isSpace,
  sentenceAt,
  splitTokens,
  toSentences,
  type Sentences,
} from './sentences.js';
export { cutShards, shardCorpus, shardParallelCorpus, type ShardSize } from './shards.js';
export { fromLines, toSource, type TextInput, type TextSource } from './text-source.js';
export { HASH_START, hashByte, NO_WORD, Vocabulary } from './vocabulary.js';
export { writeText, writeTexts } from './write-text.js';
export { selectPairs } from './select-pairs.js';
export {
  DEFAULT_PAIR_LIMITS,
  problemOf,
  type PairLimits,
  type PairProblem,
} from './usable-pairs.js';
