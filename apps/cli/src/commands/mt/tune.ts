import { checkWritable } from '@noisy-channel/core';
import type { TextPair } from '@noisy-channel/corpus/raw';
import { DEFAULT_ROUNDS, loadSystemRecord, MAX_ROUNDS, saveSystem } from '@noisy-channel/phrase';
import { tuneOnText } from '@noisy-channel/trainer/translation';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { warn } from '../../io.js';
import { integer } from '../../options.js';
import { withRunner, withTrainingOptions, type TrainingFlags } from '../../training.js';
import { languagesOption, parallelText } from './parallel-text.js';

export interface TuningFlags {
  rounds: number;
  seed: number;
}

interface Flags extends TuningFlags, TrainingFlags {
  output: string;
  dev?: string[];
  languages?: TextPair;
}

export function defineTune(command: Command): void {
  withExample(command, 'noisy mt tune de-en.noisy val.de val.en -o tuned.noisy')
    .description("Fit a system's weights to a dev set: sentence pairs that it was not trained on.")
    .argument('<system>', 'a trained or imported system')
    .argument('[dev...]', 'a text and its translation, line by line; or one TSV or TMX file')
    .requiredOption('-o, --output <system>', 'the system file to write, which may be the same')
    .option('--dev <files...>', 'the dev set, as mt train takes it')
    .addOption(languagesOption());
  withTrainingOptions(withTuningOptions(command)).action(tune);
}

export function withTuningOptions(command: Command): Command {
  return command
    .option(
      '--rounds <count>',
      'how often tuning translates the dev set',
      integer(1, MAX_ROUNDS),
      DEFAULT_ROUNDS,
    )
    .option('--seed <number>', "for tuning's order of sentences", integer(0), 1);
}

export function reportTuning(before: number, after: number): void {
  console.error(
    `tuned: BLEU on the dev set's tokens went from ${before.toFixed(2)} to ${after.toFixed(2)}`,
  );
}

async function tune(path: string, files: string[], flags: Flags): Promise<void> {
  checkWritable(flags.output);
  const dev = parallelText([...files, ...(flags.dev ?? [])], 'the dev set', flags.languages);
  const record = loadSystemRecord(path);
  await withRunner(flags, async (runner) => {
    const options = { ...flags, runner, onWarning: warn, onTuned: reportTuning };
    await saveSystem(flags.output, await tuneOnText(record, dev, options));
  });
}
