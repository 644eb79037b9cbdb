import type { Command } from 'commander';
import { withExample } from '../help.js';
import type { Subcommands } from '../subcommands.js';

export function define(command: Command): void {
  withExample(command, 'noisy eval bleu test.en output.en').description(
    'Score an output against its reference, in percent.',
  );
}

export const subcommands: Subcommands = {
  bleu: async () => (await import('./eval/translation.js')).defineBleu,
  chrf: async () => (await import('./eval/translation.js')).defineChrf,
  aer: async () => (await import('./eval/aer.js')).defineAer,
  wer: async () => (await import('./eval/wer.js')).defineWer,
};
