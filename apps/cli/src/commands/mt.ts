import type { Command } from 'commander';
import { withExample } from '../help.js';
import { defineExport } from './mt/export.js';
import { defineImport } from './mt/import.js';
import { defineLattice } from './mt/lattice.js';
import { defineTrain } from './mt/train.js';
import { defineTranslate } from './mt/translate.js';
import { defineTune } from './mt/tune.js';

export function define(command: Command): void {
  withExample(command, 'noisy mt train train.de train.en -o de-en.noisy').description(
    'Train, tune and run phrase-based translation systems.',
  );
  defineTrain(command.command('train'));
  defineTranslate(command.command('translate'));
  defineLattice(command.command('lattice'));
  defineTune(command.command('tune'));
  defineImport(command.command('import'));
  defineExport(command.command('export'));
}
