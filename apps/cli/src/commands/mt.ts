import type { Command } from 'commander';
import { withExample } from '../help.js';
import { defineImport } from './mt/import.js';
import { defineTrain } from './mt/train.js';

export function define(command: Command): void {
  withExample(command, 'noisy mt train train.de train.en -o de-en.noisy').description(
    'Train, tune and run phrase-based translation systems.',
  );
  defineTrain(command.command('train'));
  defineImport(command.command('import'));
}
