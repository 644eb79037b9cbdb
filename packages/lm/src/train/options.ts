import type { Runner } from '@noisy-channel/core';
import type { TextInput } from '@noisy-channel/corpus';
import { checkOption, isWhole } from '../check-option.js';
import { checkThreshold } from '../combine/prune.js';
import type { Provenance } from '../files.js';
import { MAX_ORDER } from '../model/automaton.js';
import { SMOOTHING_METHODS, type SmoothingMethod } from '../smoothing/methods.js';

export const DEFAULT_ORDER = 5;

export interface TrainingOptions {
  /** The length of the longest n-grams; 5 by default. */
  order?: number;
  /** Modified Kneser-Ney by default. */
  smoothing?: SmoothingMethod;
  /** The text that `interpolated` fits its weights on. */
  heldout?: TextInput;
  /** What `laplace` adds to each count; 1 by default. */
  addK?: number;
  /**
   * For each length from 1, the highest count that is dropped; the last holds for all longer
   * n-grams. By default nothing is, but `good-turing` uses 0, 0, 1, as SRILM does.
   */
  prune?: readonly number[];
  /** Whether to model characters rather than words. */
  characters?: boolean;
  /** The model's words. Any other word of the text counts as `<unk>`. */
  vocabulary?: Iterable<string>;
  /** Keeps only this many of the most frequent words. */
  maxVocabulary?: number;
  /** Prunes the finished model by entropy, with this threshold. */
  pruneEntropy?: number;
  /** Whether to make the compact form of the model. */
  compact?: boolean;
  runner?: Runner;
  onWarning?: (message: string) => void;
}

/** The options that shape a model, with their defaults filled in. */
export interface Settings {
  order: number;
  smoothing: SmoothingMethod;
  addK: number;
  /** One for each length. */
  thresholds: number[];
  characters: boolean;
  maxVocabulary: number;
}

export function settingsOf(options: TrainingOptions): Settings {
  const { order = DEFAULT_ORDER, smoothing = 'kneser-ney', addK = 1, heldout } = options;
  const { characters = false, maxVocabulary = Infinity } = options;
  checkOption(
    isWhole(order, 1) && order <= MAX_ORDER,
    `the order must be a whole number from 1 to ${MAX_ORDER}.`,
  );
  checkOption(
    SMOOTHING_METHODS.includes(smoothing),
    `the smoothing must be one of ${SMOOTHING_METHODS.join(', ')}.`,
  );
  checkOption(addK > 0 && Number.isFinite(addK), 'the count to add must be above 0.');
  checkOption(
    options.addK === undefined || smoothing === 'laplace',
    'only laplace smoothing adds a count. Choose it, or leave the count out.',
  );
  checkOption(
    heldout !== undefined || smoothing !== 'interpolated',
    'interpolated smoothing fits its weights on held-out text. Name some with --heldout.',
  );
  checkOption(
    heldout === undefined || smoothing === 'interpolated',
    'only interpolated smoothing uses held-out text. Choose it, or leave the text out.',
  );
  checkOption(
    maxVocabulary === Infinity || isWhole(maxVocabulary, 1),
    'the size of the vocabulary must be a whole number of at least 1.',
  );
  if (options.pruneEntropy !== undefined) checkThreshold(options.pruneEntropy);
  const { prune = smoothing === 'good-turing' ? [0, 0, 1].slice(0, order) : [0] } = options;
  return {
    order,
    smoothing,
    addK,
    thresholds: thresholdsOf(prune, order),
    characters,
    maxVocabulary,
  };
}

function thresholdsOf(prune: readonly number[], order: number): number[] {
  checkOption(
    prune.length >= 1 && prune.length <= order,
    `give from 1 to ${order} pruning thresholds: one for each n-gram length.`,
  );
  checkOption(
    prune.every((count, index) => isWhole(count, index === 0 ? 0 : prune[index - 1])),
    'pruning thresholds must be whole numbers that never fall, as in 0,1,1.',
  );
  return Array.from({ length: order }, (_, index) => prune[Math.min(index, prune.length - 1)]);
}

/** The options as a model file's header records them. */
export function describeSettings(
  { order, smoothing, addK, thresholds, characters, maxVocabulary }: Settings,
  { vocabulary, pruneEntropy }: TrainingOptions,
): Provenance['options'] {
  return {
    order,
    smoothing,
    prune: thresholds.join(','),
    ...(smoothing === 'laplace' && { addK }),
    ...(characters && { characters }),
    ...(vocabulary !== undefined && { vocabulary: 'given' }),
    ...(maxVocabulary < Infinity && { maxVocabulary }),
    ...(pruneEntropy !== undefined && { pruneEntropy }),
  };
}
