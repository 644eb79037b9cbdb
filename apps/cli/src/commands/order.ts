import type { Command } from 'commander';
import { withExample } from '../help.js';
import { defineRun } from './order/run.js';
import { defineTrain } from './order/train.js';

export function define(command: Command): void {
  withExample(
    command,
    'noisy order train train.conllu -o english.noisy --dev dev.conllu --lowercase',
    'noisy order run english.noisy bags.txt',
  ).description('Recover sentences from their bags of words.');
  defineTrain(command.command('train'));
  defineRun(command.command('run'));
}
