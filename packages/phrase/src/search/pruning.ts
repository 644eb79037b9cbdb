import type { TranslationSystem } from '../system/translation-system.js';

export interface Pruning {
  /** The most candidates that are scored for a stack. */
  readonly limit: number;
  /** How far a candidate's estimate may fall below the stack's best, before it is scored. */
  readonly width: number;
  /** How far it may fall afterwards. */
  readonly margin: number;
}

/** The margin as a share of the width. Outside scores compare hypotheses better than guesses do. */
const MARGIN_WITH_GUESSES = 0.85;
const MARGIN_WITH_OUTSIDE_SCORES = 0.75;

/**
 * What estimates miss is the language models' score in context, so widths are counted in their
 * nats. That keeps a beam's meaning whatever the scale of the weights. Should the models weigh
 * almost nothing, a share of all the weights stands in.
 */
export function unitOfWidth({ weights, languageModels, offsets }: TranslationSystem): number {
  const all = weights.reduce((sum, weight) => sum + Math.abs(weight), 0);
  const known = all - Math.abs(weights[offsets.unknownWordPenalty]);
  const models = languageModels.reduce((sum, { offset }) => sum + Math.abs(weights[offset]), 0);
  return Math.max(models, (known - models) / 25) || 1;
}

/** The constants gave the best scores for the time on Multi30k's and the Hansards' held-out text. */
export function pruningFor(
  unit: number,
  beam: number,
  nbest: number,
  hasOutsideScores: boolean,
): Pruning {
  const width = unit * (1 + 1.75 * Math.log(beam) + Math.log(nbest));
  const share = hasOutsideScores ? MARGIN_WITH_OUTSIDE_SCORES : MARGIN_WITH_GUESSES;
  return { limit: Math.max(beam, nbest), width, margin: share * width };
}

export function widened({ limit, width, margin }: Pruning, factor: number): Pruning {
  return { limit, width: factor * width, margin: factor * margin };
}
