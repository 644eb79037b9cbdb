import { FeatureKind } from '@noisy-channel/schema/phrase/v1/system';
import type { TranslationSystem } from '../system/translation-system.js';
import type { Translation } from './translation.js';

export interface MosesFields {
  /** Adds the phrases, as Moses' `-include-segmentation-in-n-best` does. */
  segmentation?: boolean;
  /** Adds the word links, as Moses' `-print-alignment-info-in-n-best` does. */
  alignment?: boolean;
}

/**
 * One line of an n-best list in Moses' format, without its newline. `sentence` counts from 0. As in
 * Moses, the penalty for unknown words is in the total but not among the features.
 */
export function formatMosesNbest(
  system: TranslationSystem,
  sentence: number,
  translation: Translation,
  { segmentation = false, alignment = false }: MosesFields = {},
): string {
  const features = system.features
    .filter(({ kind }) => kind !== FeatureKind.FEATURE_KIND_UNKNOWN_WORD_PENALTY)
    .map(({ name }) => `${name}= ${translation.features[name].map(sixDigits).join(' ')}`);
  const fields = [
    String(sentence),
    translation.words.join(' ').replaceAll('|', '&#124;'),
    features.join(' '),
    sixDigits(translation.score),
  ];
  if (segmentation) {
    const phrases = translation.phrases.map(
      (phrase) =>
        `${range(phrase.sourceStart, phrase.sourceEnd)}=${range(phrase.targetStart, phrase.targetEnd)}`,
    );
    fields.push(phrases.join(' '));
  }
  if (alignment) fields.push(translation.alignment.map((link) => link.join('-')).join(' '));
  return fields.join(' ||| ');
}

function sixDigits(value: number): string {
  return String(Number(value.toPrecision(6)));
}

function range(start: number, end: number): string {
  return end === start + 1 ? String(start) : `${start}-${end - 1}`;
}
