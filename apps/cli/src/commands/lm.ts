import type { Command } from 'commander';
import { withExample } from '../help.js';
import { defineCluster } from './lm/cluster.js';
import { defineConvert, defineMix, definePrune } from './lm/convert.js';
import { definePredict, defineSample } from './lm/generate.js';
import { definePerplexity, defineScore } from './lm/score.js';
import { defineTrain } from './lm/train.js';

export function define(command: Command): void {
  withExample(
    command,
    'noisy lm train train.txt -o english.noisy',
    'noisy lm perplexity english.noisy test.txt',
  );
  defineTrain(command.command('train'));
  defineScore(command.command('score'));
  definePerplexity(command.command('perplexity'));
  definePredict(command.command('predict'));
  defineSample(command.command('sample'));
  defineConvert(command.command('convert'));
  definePrune(command.command('prune'));
  defineMix(command.command('mix'));
  defineCluster(command.command('cluster'));
}
