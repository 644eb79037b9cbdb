import type { Command } from 'commander';
import { withExample } from '../help.js';
import { defineFilter } from './corpus/filter.js';
import { defineDetokenize, defineTokenize } from './corpus/tokenize.js';

export function define(command: Command): void {
  withExample(command, 'noisy corpus tokenize raw.txt > tokens.txt').description(
    'Prepare text for training.',
  );
  defineTokenize(command.command('tokenize'));
  defineDetokenize(command.command('detokenize'));
  defineFilter(command.command('filter'));
}
