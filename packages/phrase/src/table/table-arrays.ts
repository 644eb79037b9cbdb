import { hashPair, newArray, type ArrayType, type TypedArray } from '@noisy-channel/core';

/** Monotone, swap and discontinuous, towards the previous phrase and then towards the next. */
export const REORDERING_COLUMNS = 6;

/** The counts of the target phrase, the source phrase and the pair. */
export const COUNT_COLUMNS = 3;

/** Moses floors its logs here. */
export const LOG_FLOOR = -100;

/** Positions in a phrase are stored as bytes. */
export const MAX_PHRASE_LENGTH = 255;

export interface TableShape {
  scoreColumns: number;
  reorderingColumns: number;
  countColumns: number;
}

/** A table, or the part of one for a range of hashes. See `PhraseTableInfo` for the layout. */
export interface TableArrays {
  sourceOffsets: Int32Array;
  sourceWords: Int32Array;
  entryOffsets: Int32Array;
  targetOffsets: Int32Array;
  targetWords: Int32Array;
  linkOffsets: Int32Array;
  links: Uint8Array;
  scores: Float32Array;
  reordering: Float32Array;
  counts: Float32Array;
}

export const TABLE_ARRAY_TYPES: { [Name in keyof TableArrays]: ArrayType<TableArrays[Name]> } = {
  sourceOffsets: Int32Array,
  sourceWords: Int32Array,
  entryOffsets: Int32Array,
  targetOffsets: Int32Array,
  targetWords: Int32Array,
  linkOffsets: Int32Array,
  links: Uint8Array,
  scores: Float32Array,
  reordering: Float32Array,
  counts: Float32Array,
};

/** Makes a table's arrays one by one. */
export function eachTableArray(
  make: (name: keyof TableArrays, type: ArrayType) => TypedArray,
): TableArrays {
  const names = Object.keys(TABLE_ARRAY_TYPES) as (keyof TableArrays)[];
  const arrays = names.map((name) => [name, make(name, TABLE_ARRAY_TYPES[name])]);
  return Object.fromEntries(arrays) as TableArrays;
}

export function hashPhrase(words: Int32Array, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = hashPair(hash, words[at]);
  return hash;
}

/** Rows of any length, picked from `values` and laid end to end. */
export function gatherRuns<T extends TypedArray>(
  type: ArrayType<T>,
  values: T,
  offsets: Int32Array,
  rows: Int32Array,
): { offsets: Int32Array; values: T } {
  const gatheredOffsets = new Int32Array(rows.length + 1);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    gatheredOffsets[index + 1] = gatheredOffsets[index] + offsets[row + 1] - offsets[row];
  }
  const gathered = newArray(type, gatheredOffsets[rows.length]);
  for (let index = 0, to = 0; index < rows.length; index++) {
    const end = offsets[rows[index] + 1];
    for (let at = offsets[rows[index]]; at < end; at++) gathered[to++] = values[at];
  }
  return { offsets: gatheredOffsets, values: gathered };
}

export function gatherRows(values: Float32Array, columns: number, rows: Int32Array): Float32Array {
  const gathered = new Float32Array(rows.length * columns);
  for (let index = 0, to = 0; index < rows.length; index++) {
    const start = rows[index] * columns;
    for (let column = 0; column < columns; column++) gathered[to++] = values[start + column];
  }
  return gathered;
}
