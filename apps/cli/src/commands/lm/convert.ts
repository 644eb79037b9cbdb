import { checkWritable } from '@noisy-channel/core';
import {
  checkCompactPath,
  checkMixOptions,
  compactLanguageModel,
  expandLanguageModel,
  mixLanguageModels,
  provenanceOf,
  pruneLanguageModel,
  saveLanguageModel,
  type LanguageModel,
  type Provenance,
} from '@noisy-channel/lm';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { print, printJson, textInput } from '../../io.js';
import { decimal } from '../../options.js';
import {
  compactOption,
  listOf,
  loadModel,
  MODEL_HELP,
  outputOption,
  withCommonOptions,
} from './shared.js';

interface OutputFlags {
  output: string;
  compact?: boolean;
  json?: boolean;
}

export function defineConvert(command: Command): void {
  withExample(
    withCommonOptions(command),
    'noisy lm convert english.arpa.gz english.noisy --compact',
  )
    .summary('convert between ARPA, model files and compact models')
    .description('Write a model in another form.')
    .argument('<model>', MODEL_HELP)
    .argument('<output>', outputOption().description)
    .addOption(compactOption())
    .action(async (path: string, output: string, given: Omit<OutputFlags, 'output'>) => {
      const flags = checkOutput({ ...given, output });
      const model = await loadModel(path);
      await save(flags.compact ? model : expandLanguageModel(model), flags, provenanceOf(model));
      if (flags.json) await printJson({ ngramCounts: model.ngramCounts });
    });
}

export function definePrune(command: Command): void {
  withExample(
    withCommonOptions(command),
    'noisy lm prune english.noisy -o small.arpa --threshold 1e-8',
  )
    .summary('prune a model by entropy')
    .description(
      'Drop each n-gram that lowers the perplexity by less than a fraction, as ngram -prune of SRILM does.',
    )
    .argument('<model>', MODEL_HELP)
    .addOption(outputOption())
    .requiredOption('--threshold <fraction>', 'higher prunes more', decimal(0, 1))
    .addOption(compactOption())
    .action(async (path: string, flags: OutputFlags & { threshold: number }) => {
      checkOutput(flags);
      const whole = await loadModel(path);
      const model = pruneLanguageModel(whole, flags.threshold);
      await save(model, flags, provenanceOf(whole), { pruneEntropy: flags.threshold });
      const { ngramCounts } = model;
      const lines = ngramCounts.map(
        (count, index) => `${index + 1}-grams: ${count} of ${whole.ngramCounts[index]}\n`,
      );
      await (flags.json ? printJson({ ngramCounts }) : print(lines));
    });
}

export function defineMix(command: Command): void {
  withExample(
    withCommonOptions(command),
    'noisy lm mix news.noisy talks.arpa -o mixed.noisy --heldout dev.txt',
  )
    .summary('interpolate several models into one')
    .description('Interpolate models linearly into one, and print the weight of each.')
    .argument('<models...>', 'model files or ARPA files')
    .addOption(outputOption())
    .option('--heldout <text>', 'the text to fit the weights on')
    .option('--weights <weights>', 'or the weights themselves, as in 0.7,0.3', listOf(decimal(0)))
    .addOption(compactOption())
    .action(mix);
}

async function mix(
  paths: string[],
  flags: OutputFlags & { heldout?: string; weights?: number[] },
): Promise<void> {
  const options = {
    weights: flags.weights,
    heldout: flags.heldout === undefined ? undefined : textInput(flags.heldout),
  };
  checkMixOptions(paths.length, options);
  checkOutput(flags);
  const models: LanguageModel[] = [];
  for (const path of paths) models.push(await loadModel(path));
  const { model, weights } = await mixLanguageModels(models, options);
  await save(model, flags, provenanceOf(model), { weights: weights.join(',') });
  const lines = weights.map((weight, index) => `${weight.toFixed(6)}\t${paths[index]}\n`);
  await (flags.json ? printJson({ weights, ngramCounts: model.ngramCounts }) : print(lines));
}

function checkOutput(flags: OutputFlags): OutputFlags {
  if (flags.compact) checkCompactPath(flags.output);
  checkWritable(flags.output);
  return flags;
}

function save(
  model: LanguageModel,
  { output, compact }: OutputFlags,
  { options, inputs }: Provenance,
  moreOptions: Provenance['options'] = {},
): Promise<void> {
  const provenance = { options: { ...options, ...moreOptions }, inputs };
  return saveLanguageModel(output, compact ? compactLanguageModel(model) : model, provenance);
}
