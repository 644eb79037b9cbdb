import type { Command } from 'commander';
import { withExample } from '../help.js';
import type { Subcommands } from '../subcommands.js';

export function define(command: Command): void {
  withExample(
    command,
    'noisy align train corpus.fr corpus.en -o fr-en.align > corpus.links',
  ).description('Find which words of tokenised parallel text translate each other.');
}

export const subcommands: Subcommands = {
  train: async () => (await import('./align/train.js')).defineTrain,
  apply: async () => (await import('./align/train.js')).defineApply,
  score: async () => (await import('./align/score.js')).defineScore,
  lexicon: async () => (await import('./align/lexicon.js')).defineLexicon,
  show: async () => (await import('./align/show.js')).defineShow,
  symmetrize: async () => (await import('./align/symmetrize.js')).defineSymmetrize,
};
