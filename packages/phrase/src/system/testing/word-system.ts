import { Vocabulary } from '@noisy-channel/corpus';
import { PhraseTableBuilder } from '../../table/table-builder.js';
import type { SystemComponents } from '../components.js';
import { TranslationSystem } from '../translation-system.js';

/** A system without a language model, from entries of source text, target text and two scores. */
export function wordSystem(
  entries: [string, string, number[]?][],
  more: Partial<SystemComponents> = {},
) {
  const [sourceVocabulary, targetVocabulary] = [new Vocabulary(), new Vocabulary()];
  const builder = new PhraseTableBuilder({ scoreColumns: 2 });
  for (const [source, target, scores = [-1, -1]] of entries) {
    builder.add({
      source: source.split(' ').map((word) => sourceVocabulary.add(word)),
      target: target.split(' ').map((word) => targetVocabulary.add(word)),
      scores,
    });
  }
  const tables = [{ table: builder.build() }];
  return TranslationSystem.create({
    sourceVocabulary,
    targetVocabulary,
    tables,
    languageModels: [],
    ...more,
  });
}
