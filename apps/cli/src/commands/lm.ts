import type { Command } from 'commander';
import { withExample } from '../help.js';
import type { Subcommands } from '../subcommands.js';

export function define(command: Command): void {
  withExample(
    command,
    'noisy lm train train.txt -o english.noisy',
    'noisy lm perplexity english.noisy test.txt',
  );
}

export const subcommands: Subcommands = {
  train: async () => (await import('./lm/train.js')).defineTrain,
  score: async () => (await import('./lm/score.js')).defineScore,
  perplexity: async () => (await import('./lm/score.js')).definePerplexity,
  predict: async () => (await import('./lm/generate.js')).definePredict,
  sample: async () => (await import('./lm/generate.js')).defineSample,
  convert: async () => (await import('./lm/convert.js')).defineConvert,
  prune: async () => (await import('./lm/convert.js')).definePrune,
  mix: async () => (await import('./lm/convert.js')).defineMix,
  cluster: async () => (await import('./lm/cluster.js')).defineCluster,
};
