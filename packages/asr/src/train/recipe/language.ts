import type { Runner } from '@noisy-channel/core';
import { fromLines } from '@noisy-channel/corpus';
import { trainLanguageModel, type LanguageModel } from '@noisy-channel/lm';
import { Lexicon } from '../../lexicon/lexicon.js';
import type { Pronouncer } from '../../lexicon/pronouncer.js';
import type { SpeechModel } from '../../model/speech-model.js';
import type { TrainingSet } from '../training-set.js';

/** All of a recogniser but its acoustics. */
export type Language = Omit<SpeechModel, 'acoustics' | 'provenance'>;

export type Weights = Pick<SpeechModel, 'lmWeight' | 'wordPenalty'>;

/** For tied triphones, until held-out speakers say otherwise. */
export const USUAL_WEIGHTS: Weights = { lmWeight: 12, wordPenalty: 0 };

export function modelTranscripts(
  set: TrainingSet,
  order: number,
  runner: Runner,
): Promise<LanguageModel> {
  const lines = set.transcripts().map((words) => words.join(' '));
  return trainLanguageModel(fromLines(lines), { order, runner });
}

/** The transcripts' own words with a unigram model, which is too weak to hide acoustic confusions. */
export async function weakLanguage(
  set: TrainingSet,
  pronouncer: Pronouncer,
  phoneNames: readonly string[],
  runner: Runner,
): Promise<Language> {
  const pronunciations = [...new Set(set.transcripts().flat())].flatMap((word) =>
    pronouncer
      .pronounce(word)
      .map(({ phones }) => ({ word, phones: phones.map((phone) => phoneNames[phone]) })),
  );
  return {
    ...USUAL_WEIGHTS,
    lexicon: Lexicon.of(pronunciations),
    usage: Lexicon.of([]),
    languageModel: await modelTranscripts(set, 1, runner),
  };
}
