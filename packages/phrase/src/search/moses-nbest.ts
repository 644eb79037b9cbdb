import type { TranslatedPhrase, Translation } from './translation.js';

/** What a list shows of a translation, whether a server or this process made it. */
export interface ListedTranslation extends Pick<Translation, 'score' | 'features' | 'alignment'> {
  text: string;
  phrases: Omit<TranslatedPhrase, 'table' | 'entry'>[];
}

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
  sentence: number,
  translation: ListedTranslation,
  { segmentation = false, alignment = false }: MosesFields = {},
): string {
  const features = Object.entries(translation.features)
    .filter(([name]) => !name.startsWith('UnknownWordPenalty'))
    .map(([name, values]) => `${name}= ${values.map(sixDigits).join(' ')}`);
  const fields = [
    String(sentence),
    translation.text.replaceAll('|', '&#124;'),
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
