import { readFeatures, type Matrix } from '@noisy-channel/asr';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { print } from '../../io.js';
import { jsonOption } from '../../options.js';
import { audioInput, sampleRateOption } from './inputs.js';

export function defineFeatures(command: Command): void {
  withExample(command, 'noisy asr features yes.wav')
    .description(
      'Print 39 numbers a frame: the log energy and 12 cepstra, then their two derivatives.',
    )
    .argument('<audio>', 'a WAV, FLAC, MP3 or SPHERE file')
    .addOption(sampleRateOption("resample first; by default the recording's own rate is kept"))
    .addOption(jsonOption())
    .action(async (audio: string, flags: { sampleRate?: number; json?: boolean }) => {
      for await (const features of readFeatures(audioInput(audio), flags.sampleRate)) {
        const lines = rowsOf(features).map((row) =>
          flags.json ? JSON.stringify(row) : row.join(' '),
        );
        await print(lines.map((line) => `${line}\n`).join(''));
      }
    });
}

function rowsOf({ rows, columns, values }: Matrix): number[][] {
  return Array.from({ length: rows }, (_, row) =>
    Array.from(
      values.subarray(row * columns, (row + 1) * columns),
      (value) => Math.round(1e5 * value) / 1e5,
    ),
  );
}
