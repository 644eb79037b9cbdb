import type { Command } from 'commander';
import { withExample } from '../help.js';
import { defineLexicon } from './align/lexicon.js';
import { defineScore } from './align/score.js';
import { defineShow } from './align/show.js';
import { defineSymmetrize } from './align/symmetrize.js';
import { defineApply, defineTrain } from './align/train.js';

export function define(command: Command): void {
  withExample(
    command,
    'noisy align train corpus.fr corpus.en -o fr-en.align > corpus.links',
  ).description('Find which words of tokenised parallel text translate each other.');
  defineTrain(command.command('train'));
  defineApply(command.command('apply'));
  defineScore(command.command('score'));
  defineLexicon(command.command('lexicon'));
  defineShow(command.command('show'));
  defineSymmetrize(command.command('symmetrize'));
}
