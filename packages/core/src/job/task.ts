import type { AnyJob, JobTypes, MapResult } from './job.js';
import { restore } from './spill.js';
import type { Stored } from './store.js';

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
  | { step: 'combine' | 'reduce'; parameters: unknown; partition: number; statistics: unknown[] };

/** Does a task on the calling thread: a `MapResult`, combined statistics or a partition's total. */
export function performTask(job: AnyJob, task: Task): unknown {
  if (task.step === 'map') {
    const context = { index: task.index, state: restore(task.state), cache: restore(task.cache) };
    return job.map(restore(task.shard), task.parameters, context);
  }
  if (task.step === 'combine')
    return job.combine?.(task.statistics, task.parameters, task.partition);
  const reducer = job.reduce?.(task.parameters, task.partition);
  for (const statistics of task.statistics) reducer?.add(restore(statistics));
  return reducer?.finish();
}

/** The map step of one round. */
export interface MapStep {
  job: AnyJob;
  parameters: unknown;
  /** The same in every round of a job's run, and aborted when that is over. */
  run: AbortSignal;
  /** A shard's state is released and replaced by `accept`. */
  lanes: readonly { readonly shard: Stored<unknown>; readonly state?: Stored<unknown> }[];
  /** Must be called exactly once for each shard. */
  accept(index: number, result: MapResult<JobTypes>): void;
}

/** The place where a runner's tasks are done. */
export interface Executor {
  /** How many tasks it does at once. */
  readonly slots: number;
  /** Puts data that many tasks will read within their cheap reach. */
  publish<T>(value: T): T;
  /** @param siblings How many tasks this step of the round has in all. */
  execute(job: AnyJob, task: Task, siblings: number): Promise<unknown>;
  /** Takes over whole map steps, where something else schedules their tasks. */
  mapShards?(step: MapStep): Promise<void>;
  close(): Promise<void>;
}

export const inlineExecutor: Executor = {
  slots: 1,
  publish: (value) => value,
  // Waiting a turn lets the host's timers and streams go on between tasks.
  execute: (job, task) => new Promise(setImmediate).then(() => performTask(job, task)),
  close: () => Promise.resolve(),
};
