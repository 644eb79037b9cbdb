import { Vocabulary } from '@noisy-channel/corpus';
import { makePart, partOf, readModel, writeModel, type Model } from '@noisy-channel/schema';
import { PhraseModelInfo } from '@noisy-channel/schema/phrase/v1/table';
import { PhraseTable } from './phrase-table.js';

const KIND = 'phrase-table';

export interface Vocabularies {
  sourceVocabulary: Vocabulary;
  targetVocabulary: Vocabulary;
}

/** A table with the words that its ids stand for. */
export interface PhraseModel extends Vocabularies {
  table: PhraseTable;
}

/** How a model was made: what its file's header records. */
export type Provenance = Pick<Model, 'options' | 'inputs'>;

export async function savePhraseModel(
  path: string,
  { table, sourceVocabulary, targetVocabulary }: PhraseModel,
  { options, inputs }: Provenance,
): Promise<void> {
  const parts = {
    table: table.toPart(),
    sourceVocabulary: sourceVocabulary.toPart(),
    targetVocabulary: targetVocabulary.toPart(),
  };
  await writeModel(path, {
    kind: KIND,
    options,
    inputs,
    root: makePart(PhraseModelInfo, {}, {}, parts),
  });
}

export function loadPhraseModel(path: string): PhraseModel {
  const { root } = readModel(path, KIND);
  return {
    table: PhraseTable.fromPart(partOf(root, 'table')),
    sourceVocabulary: Vocabulary.fromPart(partOf(root, 'sourceVocabulary')),
    targetVocabulary: Vocabulary.fromPart(partOf(root, 'targetVocabulary')),
  };
}
