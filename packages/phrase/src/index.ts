export { checkWholeNumber } from './check-option.js';
export { exportMoses } from './moses/export.js';
export { checkWritableFolder } from './moses/write-folder.js';
export { writeMosesTables } from './moses/write-phrase-model.js';
export { NO_PHRASE, PhraseTable } from './table/phrase-table.js';
export { REORDERING_COLUMNS } from './table/table-arrays.js';
export { PhraseTableBuilder, type PhraseEntry } from './table/table-builder.js';
export {
  loadPhraseModel,
  savePhraseModel,
  type PhraseModel,
  type Provenance,
} from './table/table-file.js';
export { MAX_EXTRACTED_LENGTH } from './training/pair-statistics.js';
export { readAlignedShards } from './training/read-links.js';
export { PHRASE_SMOOTHINGS, type PhraseSmoothing } from './training/smoothing.js';
export {
  PHRASE_TABLE_DEFAULTS,
  phraseTableOptions,
  trainPhraseTable,
  type PhraseTableOptions,
} from './training/train-table.js';
export type { SystemComponents } from './system/components.js';
export {
  loadSystem,
  loadSystemRecord,
  saveSystem,
  SYSTEM_KIND,
  type SystemRecord,
} from './system/system-file.js';
export { TranslationSystem } from './system/translation-system.js';
export type { DevPair } from './tuning/dev-pair.js';
export { importMoses } from './moses/import.js';
export { formatMosesNbest, type MosesFields } from './search/moses-nbest.js';
export {
  checkSearchOptions,
  DEFAULT_BEAM,
  DEFAULT_SEARCH,
  MAX_BEAM,
  MAX_NBEST,
  MAX_WORDS,
  SEARCHES,
  type Search,
  type SearchOptions,
  type TranslateOptions,
} from './search/settings.js';
export type {
  Constraints,
  ExtraOption,
  TranslatedPhrase,
  Translation,
} from './search/translation.js';
export { Translator, type TranslationLattice } from './search/translator.js';
export { Glossary, type Term } from './text/glossary.js';
export { TextTranslator, type TextOptions, type TranslatedLine } from './text/text-translator.js';
export {
  DEFAULT_ROUNDS,
  MAX_ROUNDS,
  tuneSystem,
  tuningOptions,
  type Tuned,
  type TuningOptions,
} from './tuning/tune.js';
