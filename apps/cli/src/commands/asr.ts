import type { Command } from 'commander';
import { withExample } from '../help.js';
import type { Subcommands } from '../subcommands.js';

export function define(command: Command): void {
  withExample(
    command,
    'noisy asr train data/train --lexicon lexicon.txt -o speech.noisy',
    'noisy asr transcribe speech.noisy recording.wav',
  ).description('Train speech recognisers, and turn recordings into text.');
}

export const subcommands: Subcommands = {
  train: async () => (await import('./asr/train.js')).defineTrain,
  build: async () => (await import('./asr/build.js')).defineBuild,
  transcribe: async () => (await import('./asr/transcribe.js')).defineTranscribe,
  align: async () => (await import('./asr/align.js')).defineAlign,
  features: async () => (await import('./asr/features.js')).defineFeatures,
};
