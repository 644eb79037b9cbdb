import { NoisyError, type Runner } from '@noisy-channel/core';
import type { TextInput } from '@noisy-channel/corpus';
import type { ParallelText } from '@noisy-channel/corpus/raw';
import type { OrderModel } from '@noisy-channel/order';
import {
  checkWholeNumber,
  phraseTableOptions,
  PHRASE_TABLE_DEFAULTS,
  tuningOptions,
  type PhraseTableOptions,
  type TuningOptions,
} from '@noisy-channel/phrase';

/** What a system has beyond Moses' model. */
export const ADDITIONS = ['extra-scores', 'gap-orientation', 'word-guessing', 'class-lm'] as const;
export type Addition = (typeof ADDITIONS)[number];

export const MAX_SYSTEM_ORDER = 12;

/** More would slow tuning without making its few weights any better. */
export const MAX_DEV_PAIRS = 5000;

export const SYSTEM_DEFAULTS = {
  maxLength: 7,
  smoothing: 'kneser-ney',
  maxTranslations: 50,
  maxEntries: 12_000_000,
  order: 5,
  distortionLimit: 8,
} as const;

export interface Reporting {
  onWarning?: (message: string) => void;
  /** Hears the dev set's BLEU, on tokens, before and after tuning. */
  onTuned?: (before: number, after: number) => void;
}

export interface SystemOptions
  extends
    Partial<Omit<PhraseTableOptions, 'keepCounts' | 'extraScores' | 'orientsOverGaps'>>,
    TuningOptions,
    Reporting {
  /** Whether the text is already tokens, parted by spaces. The system then takes tokens too. */
  tokenized?: boolean;
  /** Pairs to tune on. */
  dev?: ParallelText;
  /** In place of `dev`: how many of the training pairs to set aside for tuning. */
  holdOut?: number;
  /** The language model's order. */
  order?: number;
  /** -1 for none. */
  distortionLimit?: number;
  without?: readonly Addition[];
  /** More text in the target language, for a second language model. */
  lmText?: TextInput;
  /** Two tab-separated columns of words or phrases, for the phrase table. */
  dictionary?: TextInput;
  /** A word ordering model of the target language, whose scores become features. Needs tuning. */
  orderModel?: OrderModel;
  runner?: Runner;
}

/** The options that shape a system, with their defaults filled in. */
export interface SystemSettings {
  tokenized: boolean;
  holdOut: number;
  order: number;
  distortionLimit: number;
  additions: Addition[];
  table: PhraseTableOptions;
}

export function settingsOf(options: SystemOptions): SystemSettings {
  const { tokenized = false, holdOut = 0, without = [], dev } = options;
  const { order = SYSTEM_DEFAULTS.order, distortionLimit = SYSTEM_DEFAULTS.distortionLimit } =
    options;
  checkWholeNumber('order', order, 1, MAX_SYSTEM_ORDER);
  checkWholeNumber('distortionLimit', distortionLimit, -1);
  checkWholeNumber('holdOut', holdOut, 0, MAX_DEV_PAIRS);
  if (dev && holdOut > 0)
    throw new NoisyError('bad-option', 'give a dev set or hold one out, not both.');
  const unknown = without.find((name) => !ADDITIONS.includes(name));
  if (unknown !== undefined) {
    throw new NoisyError(
      'bad-option',
      `there is no addition "${unknown}". Choose from ${ADDITIONS.join(', ')}.`,
    );
  }
  const isTuned = dev !== undefined || holdOut > 0;
  if (options.orderModel && !isTuned) {
    const problem =
      'an ordering model counts only once it is tuned. Give a dev set or hold one out.';
    throw new NoisyError('bad-option', problem);
  }
  // The class model's gain comes with tuning, and without it a system exports exactly.
  const additions = ADDITIONS.filter(
    (name) => !without.includes(name) && (isTuned || name !== 'class-lm'),
  );
  const table = phraseTableOptions(
    {
      ...options,
      keepCounts: false,
      extraScores: additions.includes('extra-scores'),
      orientsOverGaps: additions.includes('gap-orientation'),
    },
    { ...PHRASE_TABLE_DEFAULTS, ...SYSTEM_DEFAULTS },
  );
  // Now, so that a bad value is found before the long work.
  tuningOptions(options);
  return { tokenized, holdOut, order, distortionLimit, additions, table };
}
