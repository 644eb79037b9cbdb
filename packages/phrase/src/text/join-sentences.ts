import type { Translation } from '../search/translation.js';

export interface TranslatedSentence {
  /** How many source tokens it has. */
  length: number;
  /** Best first, and at least one. */
  translations: Translation[];
}

/** A choice of one translation for each sentence so far, as a chain from the last. */
interface Choice {
  score: number;
  translation?: Translation;
  before?: Choice;
}

/** The `count` best translations of a paragraph, from those of its sentences. */
export function joinSentences(
  sentences: readonly TranslatedSentence[],
  count: number,
): Translation[] {
  if (sentences.length === 1) return sentences[0].translations;
  let best: Choice[] = [{ score: 0 }];
  for (const { translations } of sentences) {
    // The i-th of one list with the j-th of another is beaten by i * j - 1 other pairs.
    best = best
      .flatMap((before, rank) =>
        translations
          .slice(0, Math.floor(count / (rank + 1)))
          .map((translation) => ({ score: before.score + translation.score, translation, before })),
      )
      .sort((left, right) => right.score - left.score)
      .slice(0, count);
  }
  const bounds = sentences.map(({ translations }) => translations[0].upperBound);
  const upperBound = bounds.reduce((sum, bound) =>
    sum === undefined || bound === undefined ? undefined : sum + bound,
  );
  return best.map((choice) => ({ ...concatenate(sentences, partsOf(choice)), upperBound }));
}

function partsOf(last: Choice): Translation[] {
  const parts: Translation[] = [];
  for (let choice: Choice | undefined = last; choice?.translation; choice = choice.before) {
    parts.push(choice.translation);
  }
  return parts.reverse();
}

function concatenate(sentences: readonly TranslatedSentence[], parts: Translation[]): Translation {
  const whole: Translation = { ...parts[0], words: [], alignment: [], phrases: [] };
  let source = 0;
  parts.forEach(({ words, alignment, phrases }, index) => {
    const target = whole.words.length;
    whole.words.push(...words);
    for (const link of alignment) whole.alignment.push([link[0] + source, link[1] + target]);
    for (const phrase of phrases) {
      whole.phrases.push({
        ...phrase,
        sourceStart: phrase.sourceStart + source,
        sourceEnd: phrase.sourceEnd + source,
        targetStart: phrase.targetStart + target,
        targetEnd: phrase.targetEnd + target,
      });
    }
    source += sentences[index].length;
  });
  const total = (valueOf: (part: Translation) => number): number =>
    parts.reduce((sum, part) => sum + valueOf(part), 0);
  return {
    ...whole,
    score: total(({ score }) => score),
    optimal: parts.every(({ optimal }) => optimal),
    featureVector: whole.featureVector.map((_, at) =>
      total(({ featureVector }) => featureVector[at]),
    ),
    features: Object.fromEntries(
      Object.entries(whole.features).map(([name, values]) => [
        name,
        values.map((_, at) => total(({ features }) => features[name][at])),
      ]),
    ),
  };
}
