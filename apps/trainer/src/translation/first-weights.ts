import type { SystemComponents } from '@noisy-channel/phrase';

const LANGUAGE_MODELS = 0.5;
/** A class model's weight against that of a model of words. */
const CLASS_SHARE = 0.5;

/** For a table with extra scores: round figures near what tuning finds on several corpora. */
export function firstWeights(models: SystemComponents['languageModels']): Record<string, number[]> {
  const shares = models.map(({ wordIds }): number => (wordIds ? CLASS_SHARE : 1));
  const total = shares.reduce((sum, share) => sum + share);
  return {
    WordPenalty0: [-0.45],
    PhrasePenalty0: [0.3],
    Distortion0: [0.13],
    TranslationModel0: [0.4, 0.03, 0.5, 0, 0.2, -0.4, -1.4, 0.25, 0.35, -0.05],
    LexicalReordering0: [0.3, 0.3, 0.35, 0.6, 0.1, 0.3],
    ...Object.fromEntries(
      shares.map((share, index) => [`LM${index}`, [(LANGUAGE_MODELS * share) / total]]),
    ),
  };
}
