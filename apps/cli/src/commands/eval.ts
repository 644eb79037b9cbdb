import type { Command } from 'commander';
import { withExample } from '../help.js';
import { defineAer } from './eval/aer.js';
import { defineBleu, defineChrf } from './eval/translation.js';
import { defineWer } from './eval/wer.js';

export function define(command: Command): void {
  withExample(command, 'noisy eval bleu test.en output.en').description(
    'Score an output against its reference, in percent.',
  );
  defineBleu(command.command('bleu'));
  defineChrf(command.command('chrf'));
  defineAer(command.command('aer'));
  defineWer(command.command('wer'));
}
