import type { Command } from 'commander';
import { withExample } from '../help.js';
import { defineAlign } from './asr/align.js';
import { defineBuild } from './asr/build.js';
import { defineFeatures } from './asr/features.js';
import { defineTrain } from './asr/train.js';
import { defineTranscribe } from './asr/transcribe.js';

export function define(command: Command): void {
  withExample(
    command,
    'noisy asr train data/train --lexicon lexicon.txt -o speech.noisy',
    'noisy asr transcribe speech.noisy recording.wav',
  ).description('Train speech recognisers, and turn recordings into text.');
  defineTrain(command.command('train'));
  defineBuild(command.command('build'));
  defineTranscribe(command.command('transcribe'));
  defineAlign(command.command('align'));
  defineFeatures(command.command('features'));
}
