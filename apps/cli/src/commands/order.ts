import type { Command } from 'commander';
import { withExample } from '../help.js';
import type { Subcommands } from '../subcommands.js';

export function define(command: Command): void {
  withExample(
    command,
    'noisy order train train.conllu -o english.noisy --dev dev.conllu --lowercase',
    'noisy order run english.noisy bags.txt',
  ).description('Recover sentences from their bags of words.');
}

export const subcommands: Subcommands = {
  train: async () => (await import('./order/train.js')).defineTrain,
  run: async () => (await import('./order/run.js')).defineRun,
};
