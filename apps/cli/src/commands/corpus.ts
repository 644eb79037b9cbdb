import type { Command } from 'commander';
import { withExample } from '../help.js';

export function define(command: Command): void {
  withExample(command, 'noisy corpus tokenize raw.txt > tokens.txt').description(
    'Prepare text for training.',
  );
}
