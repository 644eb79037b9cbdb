export { NO_PHRASE, PhraseTable } from './table/phrase-table.js';
export { REORDERING_COLUMNS } from './table/table-arrays.js';
export { PhraseTableBuilder, type PhraseEntry } from './table/table-builder.js';
