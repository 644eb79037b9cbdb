import type { Command } from 'commander';
import { withExample } from '../help.js';
import { defineTrain } from './align/train.js';

export function define(command: Command): void {
  withExample(command, 'noisy align train corpus.fr corpus.en -o fr-en.align > corpus.links');
  defineTrain(command.command('train'));
}
