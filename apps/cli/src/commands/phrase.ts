import { checkWritable } from '@noisy-channel/core';
import { readParallelCorpus } from '@noisy-channel/corpus';
import {
  checkWritableFolder,
  PHRASE_TABLE_DEFAULTS,
  phraseTableOptions,
  readAlignedShards,
  savePhraseModel,
  trainPhraseTable,
  writeMosesTables,
} from '@noisy-channel/phrase';
import type { Command } from 'commander';
import { withExample } from '../help.js';
import { textInput, warn } from '../io.js';
import { choiceOption } from '../options.js';
import { withRunner, withTrainingOptions, type TrainingFlags } from '../training.js';
import { withTableOptions, type TableFlags } from './phrase/table-options.js';

interface Flags extends TableFlags, TrainingFlags {
  output: string;
  format: string;
}

const EXAMPLE = 'noisy phrase train train.de train.en train.links -o model --format moses';

export function define(command: Command): void {
  withExample(command, EXAMPLE).description('Build phrase tables from word-aligned text.');
  const train = withExample(command.command('train'), EXAMPLE)
    .description('Extract and score phrase pairs, with lexicalised reordering.')
    .argument('<source>', 'tokenised text, one sentence a line')
    .argument('<target>', 'its translation')
    .argument('<links>', 'word links for each pair: i-j, from 0, source first')
    .requiredOption('-o, --output <path>', 'a model file, or a folder for --format moses')
    .addOption(
      choiceOption('--format <format>', 'of the output', ['noisy', 'moses']).default('noisy'),
    );
  withTrainingOptions(withTableOptions(train, PHRASE_TABLE_DEFAULTS)).action(trainTable);
}

async function trainTable(
  sourcePath: string,
  targetPath: string,
  linksPath: string,
  flags: Flags,
): Promise<void> {
  const forMoses = flags.format === 'moses';
  (forMoses ? checkWritableFolder : checkWritable)(flags.output);
  const options = phraseTableOptions({ ...flags, keepCounts: forMoses });
  await withRunner(flags, async (runner) => {
    const corpus = await readParallelCorpus(
      textInput(sourcePath),
      textInput(targetPath),
      runner.store,
    );
    const { source, target } = corpus;
    const links = await readAlignedShards(corpus, textInput(linksPath), runner.store);
    const table = await trainPhraseTable(corpus, links.shards, { ...options, runner });
    const model = {
      table,
      sourceVocabulary: source.vocabulary,
      targetVocabulary: target.vocabulary,
    };
    const inputs = { source: source.hash(), target: target.hash(), links: links.hash };
    if (forMoses) await writeMosesTables(flags.output, model, { onWarning: warn });
    else await savePhraseModel(flags.output, model, { options: { ...options }, inputs });
  });
}
