import {
  DEFAULT_BOOST,
  METHODS,
  NORMALIZATIONS,
  readLexicon,
  saveSpeechModel,
  STAGES,
  trainSpeechModel,
  type TrainOptions,
} from '@noisy-channel/asr';
import { checkWritable } from '@noisy-channel/core';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { textInput, warn } from '../../io.js';
import { choiceOption, decimal } from '../../options.js';
import { withRunner, withTrainingOptions, type TrainingFlags } from '../../training.js';
import { lexiconOption, sampleRateOption, utterancesOf } from './inputs.js';

interface Flags
  extends
    TrainingFlags,
    Pick<TrainOptions, 'until' | 'method' | 'normalize' | 'sampleRate' | 'boost'> {
  lexicon?: string;
  output: string;
}

export function defineTrain(command: Command): void {
  withExample(command, 'noisy asr train data/train --lexicon lexicon.txt -o speech.noisy')
    .description('Train a recogniser from recordings and their transcripts.')
    .argument('<data...>', 'a Kaldi data folder, or a folder of recordings with a .txt beside each')
    .addOption(lexiconOption("pronunciations, in CMUdict's or Kaldi's form (default: the letters)"))
    .requiredOption('-o, --output <file>', 'where to write the model')
    .addOption(choiceOption('--until <stage>', 'the last stage to try', STAGES).default('mmi'))
    .option(
      '--boost <factor>',
      'the margin of boosted MMI; 0 gives plain MMI',
      decimal(0, 1),
      DEFAULT_BOOST,
    )
    .addOption(
      choiceOption('--method <method>', 'hard or soft assignment of frames', METHODS).default(
        'viterbi',
      ),
    )
    .addOption(
      choiceOption(
        '--normalize <unit>',
        'what the mean and variance are taken over',
        NORMALIZATIONS,
      ).default('speaker'),
    )
    .addOption(
      sampleRateOption("the model's rate; by default that of the recordings, up to 16000"),
    );
  withTrainingOptions(command).action(train);
}

async function train(data: string[], flags: Flags): Promise<void> {
  const { until, method, normalize, sampleRate, boost, output } = flags;
  checkWritable(output);
  const lexicon =
    flags.lexicon === undefined ? undefined : await readLexicon(textInput(flags.lexicon));
  const utterances = await utterancesOf(data, true);
  await withRunner(flags, async (runner, onStatus) => {
    const options = {
      lexicon,
      until,
      method,
      normalize,
      sampleRate,
      boost,
      runner,
      onWarning: warn,
      onStatus,
    };
    await saveSpeechModel(output, await trainSpeechModel(utterances, options));
  });
}
