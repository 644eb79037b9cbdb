import type { Command } from 'commander';
import { withExample } from '../help.js';
import type { Subcommands } from '../subcommands.js';

export function define(command: Command): void {
  withExample(command, 'noisy corpus tokenize raw.txt > tokens.txt').description(
    'Prepare text for training.',
  );
}

export const subcommands: Subcommands = {
  tokenize: async () => (await import('./corpus/tokenize.js')).defineTokenize,
  detokenize: async () => (await import('./corpus/tokenize.js')).defineDetokenize,
  filter: async () => (await import('./corpus/filter.js')).defineFilter,
};
