import type { PhraseModel } from '../table/table-file.js';
import { spellForMoses } from './escaping.js';
import { writeFolder } from './write-folder.js';
import { MosesTableWriter } from './write-tables.js';

/** Writes phrase-table.gz and reordering-table.gz into a folder. */
export async function writeMosesTables(
  folder: string,
  { table, sourceVocabulary, targetVocabulary }: PhraseModel,
): Promise<void> {
  const writer = new MosesTableWriter(table, spellForMoses(sourceVocabulary, targetVocabulary));
  await writeFolder(folder, [
    ['phrase-table.gz', writer.phraseTable()],
    ['reordering-table.gz', writer.reorderingTable()],
  ]);
}
