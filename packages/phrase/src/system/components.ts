import { NoisyError } from '@noisy-channel/core';
import type { TextProfile } from '@noisy-channel/corpus/raw';
import type { LanguageModel } from '@noisy-channel/lm';
import { makePart, type ModelPart } from '@noisy-channel/schema';
import { TranslationSystemInfo, type Feature } from '@noisy-channel/schema/phrase/v1/system';
import { checkWholeNumber } from '../check-option.js';
import type { PhraseTable } from '../table/phrase-table.js';
import type { Vocabularies } from '../table/table-file.js';
import { learnGuesser } from '../words/learn-guesser.js';
import {
  basicFeatures,
  DEFAULT_DISTORTION_LIMIT,
  DEFAULT_TABLE_LIMIT,
  languageModelFeature,
  NO_DISTORTION_LIMIT,
  reorderingFeature,
  reweigh,
  tableFeature,
} from './features.js';
import { orderFeature } from './order-features.js';

/** Moses' first weight for a language model, which several of them share. */
const LANGUAGE_MODEL_WEIGHT = 0.5;

export interface SystemComponents extends Vocabularies {
  tables: readonly { table: PhraseTable; limit?: number }[];
  /** A model of word classes needs `wordIds`: its id for each word of the target vocabulary. */
  languageModels: readonly { model: LanguageModel; wordIds?: Int32Array }[];
  /** By default, the features that the components call for, with Moses' names and weights. */
  features?: readonly Feature[];
  /** By feature name. */
  weights?: Readonly<Record<string, readonly number[]>>;
  /** 6 by default; -1 for none. */
  distortionLimit?: number;
  /** Whether to look for the first table's words in unknown ones before copying them. */
  guessesWords?: boolean;
  /** A word ordering model, whose scores choose among the best translations. */
  orderModel?: ModelPart;
  text?: { source: TextProfile; target: TextProfile };
}

export function assemble(components: SystemComponents): ModelPart {
  const { sourceVocabulary, targetVocabulary, tables, languageModels, text } = components;
  const { weights = {}, distortionLimit = DEFAULT_DISTORTION_LIMIT } = components;
  checkWholeNumber('distortionLimit', distortionLimit, NO_DISTORTION_LIMIT);
  if (tables.length === 0) throw new NoisyError('bad-option', 'a system needs a phrase table.');
  const features = reweigh(components.features ?? defaultFeatures(components), weights);
  const part = makePart(TranslationSystemInfo, { features, distortionLimit });
  part.parts.sourceVocabulary = sourceVocabulary.toPart();
  part.parts.targetVocabulary = targetVocabulary.toPart();
  tables.forEach(({ table }, index) => (part.parts[`table${index}`] = table.toPart()));
  languageModels.forEach(({ model, wordIds = model.idsOf(targetVocabulary) }, index) => {
    part.parts[`lm${index}`] = model.toPart();
    part.arrays[`lm${index}Words`] = wordIds;
  });
  if (components.guessesWords) {
    part.parts.guesser = learnGuesser({ ...tables[0], sourceVocabulary, targetVocabulary });
  }
  if (components.orderModel) part.parts.orderModel = components.orderModel;
  if (text) {
    part.parts.sourceText = text.source.toPart();
    part.parts.targetText = text.target.toPart();
  }
  return part;
}

function defaultFeatures({ tables, languageModels, orderModel }: SystemComponents): Feature[] {
  return [
    ...basicFeatures(),
    ...tables.map(({ table, limit = DEFAULT_TABLE_LIMIT }, index) => {
      checkWholeNumber('the table limit', limit, 0);
      return tableFeature(index, table.scoreColumns, limit);
    }),
    ...(tables.some(({ table }) => table.reorderingColumns > 0) ? [reorderingFeature()] : []),
    ...languageModels.map(({ wordIds }, index) =>
      languageModelFeature(
        index,
        LANGUAGE_MODEL_WEIGHT / languageModels.length,
        wordIds !== undefined,
      ),
    ),
    ...(orderModel ? [orderFeature(orderModel)] : []),
  ];
}
