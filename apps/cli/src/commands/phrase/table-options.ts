import {
  MAX_EXTRACTED_LENGTH,
  PHRASE_SMOOTHINGS,
  type PhraseTableOptions,
} from '@noisy-channel/phrase';
import type { Command } from 'commander';
import { choiceOption, integer } from '../../options.js';

export type TableFlags = Omit<PhraseTableOptions, 'keepCounts'>;

/** The options that `phrase train` and `mt train` share. */
export function withTableOptions(command: Command, defaults: TableFlags): Command {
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
      '--max-entries <count>',
      'drop pairs seen once, the longest first, to come within this; 0 for no limit',
      integer(0),
      defaults.maxEntries,
    );
}
