import type { PhraseModel } from '../table/table-file.js';
import { ESCAPING_WARNING, spellForMoses } from './escaping.js';
import { writeFolder } from './write-folder.js';
import { MosesTableWriter } from './write-tables.js';

/** Writes phrase-table.gz and reordering-table.gz into a folder. */
export async function writeMosesTables(
  folder: string,
  { table, sourceVocabulary, targetVocabulary }: PhraseModel,
  { onWarning }: { onWarning?: (message: string) => void } = {},
): Promise<void> {
  const spelling = spellForMoses(sourceVocabulary, targetVocabulary);
  const writer = new MosesTableWriter(table, spelling);
  await writeFolder(folder, [
    ['phrase-table.gz', writer.phraseTable()],
    ['reordering-table.gz', writer.reorderingTable()],
  ]);
  if (spelling.escaped) onWarning?.(ESCAPING_WARNING);
}
