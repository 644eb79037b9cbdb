import { checkWritable } from '@noisy-channel/core';
import type { TextPair } from '@noisy-channel/corpus/raw';
import { loadOrderModel } from '@noisy-channel/order';
import { saveSystem } from '@noisy-channel/phrase';
import {
  ADDITIONS,
  MAX_DEV_PAIRS,
  MAX_SYSTEM_ORDER,
  SYSTEM_DEFAULTS,
  trainSystem,
  type Addition,
} from '@noisy-channel/trainer/translation';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { textInput, warn } from '../../io.js';
import { integer } from '../../options.js';
import { withRunner, withTrainingOptions, type TrainingFlags } from '../../training.js';
import { withTableOptions, type TableFlags } from '../phrase/table-options.js';
import { languagesOption, parallelText } from './parallel-text.js';
import { reportTuning, withTuningOptions, type TuningFlags } from './tune.js';

interface Flags extends TableFlags, TuningFlags, TrainingFlags {
  output: string;
  tokenized?: boolean;
  languages?: TextPair;
  dev?: string[];
  holdOut?: number;
  order: number;
  distortionLimit: number;
  without?: Addition[];
  lmText?: string;
  dictionary?: string;
  orderModel?: string;
}

export function defineTrain(command: Command): void {
  withExample(command, 'noisy mt train train.de train.en --dev val.de val.en -o de-en.noisy')
    .description('Train a translation system from parallel text.')
    .usage('<source> [target] -o <system> [options]')
    .argument('[files...]', 'a text and its translation, line by line; or one TSV or TMX file')
    .requiredOption('-o, --output <system>', 'the system file to write')
    .option(
      '--tokenized',
      'the text is tokens parted by spaces, and so is what the system translates',
    )
    .option('--dev <files...>', 'pairs to tune on, in any form that the training text may have')
    .option(
      '--hold-out <pairs>',
      'in place of --dev, set this many pairs aside to tune on',
      integer(1, MAX_DEV_PAIRS),
    )
    .addOption(languagesOption())
    .option('--lm-text <file>', 'more text in the target language')
    .option('--dictionary <file>', 'words or phrases with their translations, tab-separated')
    .option('--order-model <model>', 'a word ordering model to rescore the best translations with')
    .option(
      '--order <n>',
      "the language model's order",
      integer(1, MAX_SYSTEM_ORDER),
      SYSTEM_DEFAULTS.order,
    )
    .option(
      '--distortion-limit <words>',
      'the longest jump in the source; -1 for any',
      integer(-1),
      SYSTEM_DEFAULTS.distortionLimit,
    )
    .option('--without <names>', `leave out any of ${ADDITIONS.join(',')}`, addNames);
  withTrainingOptions(withTuningOptions(withTableOptions(command, SYSTEM_DEFAULTS))).action(train);
}

function addNames(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...(text.toLowerCase().match(/[^\s,]+/g) ?? [])];
}

async function train(files: string[], flags: Flags): Promise<void> {
  checkWritable(flags.output);
  // An option that takes several files also takes those of the training text, if they follow it.
  if (files.length === 0 && flags.dev?.length === 4) files = flags.dev.splice(2);
  const text = parallelText(files, 'training', flags.languages);
  const dev = flags.dev && parallelText(flags.dev, '--dev', flags.languages);
  const [lmText, dictionary] = [flags.lmText, flags.dictionary].map((path) =>
    path === undefined ? undefined : textInput(path),
  );
  const orderModel =
    flags.orderModel === undefined ? undefined : await loadOrderModel(flags.orderModel);
  await withRunner(flags, async (runner) => {
    const options = {
      ...flags,
      dev,
      lmText,
      dictionary,
      orderModel,
      runner,
      onWarning: warn,
      onTuned: reportTuning,
    };
    await saveSystem(flags.output, await trainSystem(text, options));
  });
}
