import { NoisyError } from '@noisy-channel/core';
import { toSource, type TextInput } from '@noisy-channel/corpus';
import { NO_PHRASE, type PhraseTable } from '../table/phrase-table.js';
import { REORDERING_COLUMNS, type TableShape } from '../table/table-arrays.js';
import { PhraseTableBuilder } from '../table/table-builder.js';
import type { Vocabularies } from '../table/table-file.js';
import { forEachTableLine } from './table-lines.js';

/** Reads a phrase table in Moses' text format, adding its words to the vocabularies. */
export async function readMosesTable(
  input: TextInput,
  { sourceVocabulary, targetVocabulary }: Vocabularies,
  shape: Pick<TableShape, 'scoreColumns' | 'reorderingColumns'>,
): Promise<PhraseTable> {
  const builder = new PhraseTableBuilder(shape);
  await forEachTableLine(input, (line) => {
    const source = line.words(sourceVocabulary, 'add');
    const target = line.words(targetVocabulary, 'add');
    const scores = line.logScores(shape.scoreColumns);
    if (source.length === 0) throw line.error('the source phrase is empty. Remove the line.');
    builder.add({ source, target, scores, links: line.links(source.length, target.length) });
  });
  const table = builder.build();
  if (table.entryCount > 0) return table;
  throw new NoisyError('bad-input', `${toSource(input).name} is empty. It needs phrase pairs.`);
}

/** Gives the tables' entries their scores from a reordering table. */
export async function readMosesReordering(
  input: TextInput,
  { sourceVocabulary, targetVocabulary }: Vocabularies,
  tables: readonly PhraseTable[],
): Promise<void> {
  const finders = tables.map((table) => new EntryFinder(table));
  await forEachTableLine(input, (line) => {
    const source = Int32Array.from(line.words(sourceVocabulary, 'mark'));
    const target = line.words(targetVocabulary, 'mark');
    const scores = line.logScores(REORDERING_COLUMNS);
    for (const finder of finders) {
      for (const entry of finder.find(source, target)) {
        finder.table.arrays.reordering.set(scores, entry * REORDERING_COLUMNS);
      }
    }
  });
}

/** Above this many translations, a phrase's entries are worth an index. */
const MAX_SCANNED = 16;

class EntryFinder {
  private readonly indexes: Map<number, Map<string, number[]>> = new Map();

  constructor(readonly table: PhraseTable) {}

  /** Usually one entry, but a table may repeat a pair. */
  find(source: Int32Array, target: number[]): number[] {
    const { table } = this;
    const phrase = table.find(source);
    if (phrase === NO_PHRASE) return [];
    const [first, end] = [table.firstEntry(phrase), table.firstEntry(phrase + 1)];
    if (end - first > MAX_SCANNED) return this.indexOf(phrase).get(target.join()) ?? [];
    const { targetOffsets, targetWords } = table.arrays;
    const found: number[] = [];
    for (let entry = first; entry < end; entry++) {
      const start = targetOffsets[entry];
      if (targetOffsets[entry + 1] - start !== target.length) continue;
      if (target.every((word, at) => targetWords[start + at] === word)) found.push(entry);
    }
    return found;
  }

  private indexOf(phrase: number): Map<string, number[]> {
    const known = this.indexes.get(phrase);
    if (known) return known;
    const { table } = this;
    const index = new Map<string, number[]>();
    for (let entry = table.firstEntry(phrase); entry < table.firstEntry(phrase + 1); entry++) {
      const key = table.targetOf(entry).join();
      index.set(key, [...(index.get(key) ?? []), entry]);
    }
    this.indexes.set(phrase, index);
    return index;
  }
}
