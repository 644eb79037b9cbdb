import { checkWritable } from '@noisy-channel/core';
import {
  CLASS_KINDS,
  MAX_EPOCHS,
  METHODS,
  saveOrderModel,
  trainOrderModel,
  type Method,
  type OrderTrainingOptions,
} from '@noisy-channel/order';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { withExample } from '../../help.js';
import { printJson, textInput, warn } from '../../io.js';
import { integer, jsonOption } from '../../options.js';
import { withRunner, withTrainingOptions, type TrainingFlags } from '../../training.js';
import { listOf, loadModel } from '../lm/shared.js';

interface Flags extends TrainingFlags, Omit<OrderTrainingOptions, 'dev'> {
  output: string;
  method?: Method[];
  dev?: string;
  lm?: string;
  json?: boolean;
}

function choicesOption(flags: string, help: string, choices: readonly string[]): Option {
  const parseOne = (text: string): string => {
    if (choices.includes(text.toLowerCase())) return text.toLowerCase();
    throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
  };
  return new Option(flags, help).choices(choices).argParser(listOf(parseOne));
}

export function defineTrain(command: Command): void {
  withExample(
    command,
    'noisy order train train.conllu -o english.noisy --dev dev.conllu --lowercase',
  )
    .summary('train a model to order words')
    .description('Train a word ordering model on tokenised text or on a treebank.')
    .argument('<text>', 'one sentence a line, or CoNLL-U')
    .requiredOption('-o, --output <model>', 'where to write the model')
    .option('--dev <file>', 'sentences to weigh the models on (default: some held out of the text)')
    .addOption(
      choicesOption(
        '--method <names>',
        'the models to sum, parted by commas; combined by default',
        METHODS,
      ),
    )
    .option('--lowercase', 'ignore letter case, in training and in use')
    .option('--lm <model>', 'a language model or ARPA file to use as the n-gram')
    .addOption(
      choicesOption('--classes <kinds>', 'how to form word classes, parted by commas', CLASS_KINDS),
    )
    .option(
      '--ccg <column>',
      'take CCG categories as supertags, from xpos or from this key of MISC',
    )
    .option(
      '--epochs <count>',
      "the discriminative model's passes over the text",
      integer(1, MAX_EPOCHS),
    )
    .option(
      '--beam-epochs <count>',
      "further passes, against the beam's mistakes",
      integer(0, MAX_EPOCHS),
    )
    .addOption(jsonOption());
  withTrainingOptions(command).action(train);
}

async function train(path: string, flags: Flags): Promise<void> {
  checkWritable(flags.output);
  const text = textInput(path);
  const dev = flags.dev === undefined ? undefined : textInput(flags.dev);
  const languageModel = flags.lm === undefined ? undefined : await loadModel(flags.lm);
  const options = { ...flags, methods: flags.method, dev, languageModel, onWarning: warn };
  const trained = await withRunner(flags, (runner) =>
    trainOrderModel(text, { ...options, runner }),
  );
  await saveOrderModel(flags.output, trained);
  if (!flags.json) return;
  const weights = trained.model.components.map(({ name, weights }) => [name, weights] as const);
  await printJson({ weights: Object.fromEntries(weights) });
}
