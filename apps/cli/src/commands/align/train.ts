import { formatLinks, MODEL_NAMES, trainAligner, type ModelName } from '@noisy-channel/align';
import { readParallelCorpus } from '@noisy-channel/corpus';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { print, textInput, warn } from '../../io.js';
import { choiceOption } from '../../options.js';
import { withRunner, withTrainingOptions, type TrainingFlags } from '../../training.js';

export function defineTrain(command: Command): void {
  withTrainingOptions(withExample(command, 'noisy align train corpus.fr corpus.en > corpus.links'))
    .description('Learn word alignments and print the links of each pair.')
    .argument('<source>')
    .argument('<target>')
    .addOption(choiceOption('--model <name>', 'the model', MODEL_NAMES).default('joint'))
    .action((source: string, target: string, flags: TrainingFlags & { model: ModelName }) =>
      withRunner(flags, async (runner) => {
        const corpus = await readParallelCorpus(textInput(source), textInput(target), runner.store);
        const { shards } = await trainAligner(corpus, { ...flags, runner, onWarning: warn });
        for (const shard of shards) await print([formatLinks(shard.load().links)]);
      }),
    );
}
