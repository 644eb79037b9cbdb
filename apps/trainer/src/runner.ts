import { availableParallelism } from 'node:os';
import {
  DEFAULT_MEMORY,
  inlineExecutor,
  Runner,
  type Executor,
  type RunnerOptions,
} from '@noisy-channel/core';
import { buildId } from './build-id.js';
import { ThreadExecutor } from './thread-executor.js';

/** The heap and uncollected garbage of a thread that runs tasks. Those get at most half of the memory. */
const WORKER_BYTES = 150 * 2 ** 20;
export const MEMORY_PER_THREAD: number = 2 * WORKER_BYTES;

export interface ThreadRunnerOptions extends Omit<RunnerOptions, 'executor'> {
  /** Every core by default, but no more than one for each 300 MiB. The model does not depend on it. */
  threads?: number;
}

/** A runner on worker threads, to pass to any trainer. Close it when done. */
export function createRunner(options: ThreadRunnerOptions = {}): Runner {
  return runnerOn(localExecutor(options), options);
}

export function localExecutor({
  threads = availableParallelism(),
  memory = DEFAULT_MEMORY,
}: ThreadRunnerOptions): Executor {
  const affordable = affordableThreads(threads, memory);
  return affordable > 1 ? new ThreadExecutor(affordable) : inlineExecutor;
}

export function affordableThreads(threads: number, memory: number): number {
  return Math.max(1, Math.min(threads, Math.floor(memory / MEMORY_PER_THREAD)));
}

export function runnerOn(
  executor: Executor,
  { checkpoints, memory = DEFAULT_MEMORY, ...options }: ThreadRunnerOptions,
): Runner {
  return new Runner({
    ...options,
    memory: Math.max(memory / 2, memory - executor.slots * WORKER_BYTES),
    executor,
    checkpoints: checkpoints && { version: buildId, ...checkpoints },
  });
}
