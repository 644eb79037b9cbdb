import { readLines, splitTokens } from '@noisy-channel/corpus';
import {
  DEFAULT_ORDER,
  MAX_ORDER,
  SMOOTHING_METHODS,
  trainLanguageModelFile,
  type TrainingOptions,
} from '@noisy-channel/lm';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { printJson, textInput, warn } from '../../io.js';
import { choiceOption, decimal, integer, jsonOption } from '../../options.js';
import { withRunner, withTrainingOptions, type TrainingFlags } from '../../training.js';
import { compactOption, listOf, outputOption } from './shared.js';

interface Flags extends TrainingFlags, Omit<TrainingOptions, 'heldout' | 'vocabulary'> {
  output: string;
  heldout?: string;
  vocabulary?: string;
  json?: boolean;
}

export function defineTrain(command: Command): void {
  withExample(command, 'noisy lm train train.txt -o english.arpa --order 5 --prune 0,1,1')
    .summary('train an n-gram model')
    .description('Train an n-gram language model on tokenised text, one sentence a line.')
    .argument('<text>', 'the training text')
    .addOption(outputOption())
    .option(
      '--order <length>',
      'the length of the longest n-grams',
      integer(1, MAX_ORDER),
      DEFAULT_ORDER,
    )
    .addOption(
      choiceOption('--smoothing <method>', 'how to smooth', SMOOTHING_METHODS).default(
        'kneser-ney',
      ),
    )
    .option('--heldout <text>', 'the text that interpolated smoothing fits its weights on')
    .option('--add-k <count>', 'what laplace smoothing adds to each count (default: 1)', decimal(0))
    .option(
      '--prune <counts>',
      'for each n-gram length, the highest count to drop, as in 0,1,1',
      listOf(integer(0)),
    )
    .option('--prune-entropy <threshold>', 'then prune by entropy, as in 1e-8', decimal(0, 1))
    .option('--characters', 'model characters rather than words')
    .option('--vocabulary <file>', 'the words to model; all others are <unk>')
    .option(
      '--max-vocabulary <words>',
      'keep only this many of the most frequent words',
      integer(1),
    )
    .addOption(compactOption())
    .addOption(jsonOption());
  withTrainingOptions(command).action(train);
}

async function train(text: string, flags: Flags): Promise<void> {
  const heldout = flags.heldout === undefined ? undefined : textInput(flags.heldout);
  const vocabulary =
    flags.vocabulary === undefined
      ? undefined
      : (await readLines(textInput(flags.vocabulary))).flatMap(splitTokens);
  const summary = await withRunner(flags, (runner) =>
    trainLanguageModelFile(flags.output, textInput(text), {
      ...flags,
      heldout,
      vocabulary,
      runner,
      onWarning: warn,
    }),
  );
  if (flags.json) await printJson(summary);
}
