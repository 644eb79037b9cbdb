import { DEFAULT_MEMORY, type Runner } from '@noisy-channel/core';
import { createRunner } from '@noisy-channel/trainer';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { threadsOption } from './options.js';
import { showProgress } from './progress.js';

/** The options that say where training runs. None of them changes the model. */
export interface TrainingFlags {
  threads: number;
  memory: number;
}

/** Node alone takes about half of this. */
const LEAST_MEMORY = 100 * 2 ** 20;

export function withTrainingOptions(command: Command): Command {
  return command
    .addOption(threadsOption())
    .addOption(
      new Option('--memory <size>', 'memory to stay within; the rest spills to TMPDIR')
        .argParser(parseMemory)
        .default(DEFAULT_MEMORY, `${DEFAULT_MEMORY / 2 ** 30}G`),
    );
}

/** Lends `train` a runner that shows its progress, and closes it afterwards. */
export async function withRunner<T>(
  { threads, memory }: TrainingFlags,
  train: (runner: Runner) => Promise<T>,
): Promise<T> {
  const progress = await showProgress();
  const runner = createRunner({ threads, memory, onProgress: progress.update });
  try {
    return await train(runner);
  } finally {
    progress.stop();
    await runner.close();
  }
}

function parseMemory(text: string): number {
  const match = /^\s*(\d*\.?\d+)\s*([kmgt])(?:i?b)?\s*$/i.exec(text);
  const bytes = match ? Number(match[1]) * 1024 ** ('kmgt'.indexOf(match[2].toLowerCase()) + 1) : 0;
  if (bytes >= LEAST_MEMORY) return bytes;
  throw new InvalidArgumentError('Give at least 100M, with its unit, as in 500M or 4G.');
}
