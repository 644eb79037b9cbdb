import type { AnyJob } from './job.js';
import { restore } from './spill.js';

/** One piece of a round, as plain data whose arrays may be spilled. */
export type Task =
  | {
      step: 'map';
      parameters: unknown;
      index: number;
      shard: unknown;
      state: unknown;
      cache: unknown;
    }
  | { step: 'reduce'; parameters: unknown; partition: number; statistics: unknown[] };

/** Does a task on the calling thread: a `MapResult` or a partition's total. */
export function performTask(job: AnyJob, task: Task): unknown {
  if (task.step === 'map') {
    const context = { index: task.index, state: restore(task.state), cache: restore(task.cache) };
    return job.map(restore(task.shard), task.parameters, context);
  }
  const reducer = job.reduce?.(task.parameters, task.partition);
  for (const statistics of task.statistics) reducer?.add(restore(statistics));
  return reducer?.finish();
}

/** The place where a runner's tasks are done. */
export interface Executor {
  /** How many tasks it does at once. */
  readonly slots: number;
  /** Puts data that many tasks will read within their cheap reach. */
  publish<T>(value: T): T;
  /** @param siblings How many tasks this step of the round has in all. */
  execute(job: AnyJob, task: Task, siblings: number): Promise<unknown>;
  close(): Promise<void>;
}

export const inlineExecutor: Executor = {
  slots: 1,
  publish: (value) => value,
  // Waiting a turn lets the host's timers and streams go on between tasks.
  execute: (job, task) => new Promise(setImmediate).then(() => performTask(job, task)),
  close: () => Promise.resolve(),
};
