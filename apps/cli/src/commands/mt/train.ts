import { checkWritable } from '@noisy-channel/core';
import type { TextPair } from '@noisy-channel/corpus/raw';
import { saveSystem } from '@noisy-channel/phrase';
import { SYSTEM_DEFAULTS, trainSystem } from '@noisy-channel/trainer/translation';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { textInput, warn } from '../../io.js';
import { integer } from '../../options.js';
import { withRunner, withTrainingOptions, type TrainingFlags } from '../../training.js';
import { withTableOptions, type TableFlags } from '../phrase/table-options.js';
import { languagesOption, parallelText } from './parallel-text.js';

interface Flags extends TableFlags, TrainingFlags {
  output: string;
  tokenized?: boolean;
  languages?: TextPair;
  order: number;
  lmText?: string;
  dictionary?: string;
}

export function defineTrain(command: Command): void {
  withExample(command, 'noisy mt train train.de train.en -o de-en.noisy')
    .description('Train a translation system from parallel text.')
    .usage('<source> [target] -o <system> [options]')
    .argument('[files...]', 'a text and its translation, line by line; or one TSV or TMX file')
    .requiredOption('-o, --output <system>', 'the system file to write')
    .option(
      '--tokenized',
      'the text is tokens parted by spaces, and so is what the system translates',
    )
    .addOption(languagesOption())
    .option('--lm-text <file>', 'more text in the target language')
    .option('--dictionary <file>', 'words or phrases with their translations, tab-separated')
    .option('--order <n>', "the language model's order", integer(1, 12), SYSTEM_DEFAULTS.order);
  withTrainingOptions(withTableOptions(command, SYSTEM_DEFAULTS)).action(train);
}

async function train(files: string[], flags: Flags): Promise<void> {
  checkWritable(flags.output);
  const text = parallelText(files, 'mt train', flags.languages);
  const [lmText, dictionary] = [flags.lmText, flags.dictionary].map((path) =>
    path === undefined ? undefined : textInput(path),
  );
  await withRunner(flags, async (runner) => {
    const options = { ...flags, lmText, dictionary, runner, onWarning: warn };
    await saveSystem(flags.output, await trainSystem(text, options));
  });
}
