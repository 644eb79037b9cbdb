import {
  MAX_EXTRACTED_LENGTH,
  PHRASE_SMOOTHINGS,
  type PhraseTableOptions,
} from '@noisy-channel/phrase';
import type { Command } from 'commander';
import { choiceOption, integer } from '../../options.js';

export type TableFlags = Pick<
  PhraseTableOptions,
  'maxLength' | 'smoothing' | 'maxTranslations' | 'maxEntries'
> & { maxSingletonLength?: number };

/** The options that `phrase train` and `mt train` share. */
export function withTableOptions(command: Command, defaults: TableFlags): Command {
  const bySize = defaults.maxSingletonLength === undefined ? ' (default: by corpus size)' : '';
  return command
    .option(
      '--max-length <words>',
      'the longest phrase',
      integer(1, MAX_EXTRACTED_LENGTH),
      defaults.maxLength,
    )
    .addOption(
      choiceOption('--smoothing <method>', 'of phrase probabilities', PHRASE_SMOOTHINGS).default(
        defaults.smoothing,
      ),
    )
    .option(
      '--max-translations <count>',
      'how many translations of a phrase to keep; 0 for all',
      integer(0),
      defaults.maxTranslations,
    )
    .option(
      '--max-singleton-length <words>',
      `drop pairs seen once whose source is longer than this; 0 keeps them all${bySize}`,
      integer(0),
      defaults.maxSingletonLength,
    )
    .option(
      '--max-entries <count>',
      'drop more pairs seen once, the longest first, to come within this; 0 for no limit',
      integer(0),
      defaults.maxEntries,
    );
}
