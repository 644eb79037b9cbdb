import { checkWritable } from '@noisy-channel/core';
import { writeText } from '@noisy-channel/corpus';
import { clusterText, DEFAULT_CLASSES, MAX_CLASSES } from '@noisy-channel/lm';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { print, textInput } from '../../io.js';
import { integer, jsonOption } from '../../options.js';
import { withRunner, withTrainingOptions, type TrainingFlags } from '../../training.js';

interface Flags extends TrainingFlags {
  classes: number;
  output?: string;
  json?: boolean;
}

export function defineCluster(command: Command): void {
  withExample(command, 'noisy lm cluster train.txt --classes 100 > classes.tsv')
    .summary('sort words into classes')
    .description(
      'Induce word classes by the exchange algorithm, and list each word, a tab and its class.',
    )
    .argument('<text>', 'tokenised text, one sentence a line')
    .option('--classes <count>', 'how many classes', integer(1, MAX_CLASSES), DEFAULT_CLASSES)
    .option('-o, --output <file>', 'where to write (default: standard output)')
    .addOption(jsonOption());
  withTrainingOptions(command).action(cluster);
}

async function cluster(path: string, flags: Flags): Promise<void> {
  if (flags.output !== undefined) checkWritable(flags.output);
  const found = await withRunner(flags, (runner) =>
    clusterText(textInput(path), { ...flags, runner }),
  );
  const chunks = flags.json
    ? [`${JSON.stringify(found)}\n`]
    : found.classes.map((words, id) => words.map((word) => `${word}\t${id}\n`).join(''));
  await (flags.output === undefined ? print(chunks) : writeText(flags.output, chunks));
}
