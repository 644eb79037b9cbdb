// Text as people type it. A separate entry point, so that tokenised work does not load its patterns.
export { detokenizeWithMarkup, extractMarkup, type Element } from './raw/markup.js';
export { readParallelText, tokenizedText, type ParallelText } from './raw/parallel-text.js';
export { projectMarkup } from './raw/project-markup.js';
export { normalize } from './raw/scan.js';
export { splitSentences } from './raw/split-sentences.js';
export { TextProfile } from './raw/text-profile.js';
export { capitalize, isCapitalized, isWord, verbatimText } from './raw/token-kinds.js';
export { detokenize, parseToken, tokenize } from './raw/tokenizer.js';
export { readTsv, type TextPair } from './raw/tsv.js';
