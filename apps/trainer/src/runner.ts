import { availableParallelism } from 'node:os';
import { inlineExecutor, Runner, type Executor, type RunnerOptions } from '@noisy-channel/core';
import { buildId } from './build-id.js';
import { ThreadExecutor } from './thread-executor.js';

export interface ThreadRunnerOptions extends Omit<RunnerOptions, 'executor'> {
  /** Every core by default. The model does not depend on it. */
  threads?: number;
}

/** A runner on worker threads, to pass to any trainer. Close it when done. */
export function createRunner(options: ThreadRunnerOptions = {}): Runner {
  return runnerOn(localExecutor(options), options);
}

export function localExecutor({ threads = availableParallelism() }: ThreadRunnerOptions): Executor {
  return threads > 1 ? new ThreadExecutor(threads) : inlineExecutor;
}

export function runnerOn(
  executor: Executor,
  { checkpoints, ...options }: ThreadRunnerOptions,
): Runner {
  return new Runner({
    ...options,
    executor,
    checkpoints: checkpoints && { version: buildId, ...checkpoints },
  });
}
