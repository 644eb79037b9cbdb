import { availableParallelism } from 'node:os';
import { inlineExecutor, Runner, type RunnerOptions } from '@noisy-channel/core';
import { ThreadExecutor } from './thread-executor.js';

export interface ThreadRunnerOptions extends Omit<RunnerOptions, 'executor'> {
  /** Every core by default. The model does not depend on it. */
  threads?: number;
}

/** A runner on worker threads, to pass to any trainer. Close it when done. */
export function createRunner({
  threads = availableParallelism(),
  ...options
}: ThreadRunnerOptions = {}): Runner {
  const executor = threads > 1 ? new ThreadExecutor(threads) : inlineExecutor;
  return new Runner({ ...options, executor });
}
