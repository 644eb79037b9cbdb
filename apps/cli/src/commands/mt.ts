import type { Command } from 'commander';
import { withExample } from '../help.js';
import type { Subcommands } from '../subcommands.js';

export function define(command: Command): void {
  withExample(command, 'noisy mt train train.de train.en -o de-en.noisy').description(
    'Train, tune and run phrase-based translation systems.',
  );
}

export const subcommands: Subcommands = {
  train: async () => (await import('./mt/train.js')).defineTrain,
  translate: async () => (await import('./mt/translate.js')).defineTranslate,
  lattice: async () => (await import('./mt/lattice.js')).defineLattice,
  tune: async () => (await import('./mt/tune.js')).defineTune,
  import: async () => (await import('./mt/import.js')).defineImport,
  export: async () => (await import('./mt/export.js')).defineExport,
};
