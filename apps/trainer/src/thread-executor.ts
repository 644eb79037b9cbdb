import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  byteSize,
  fromOutcome,
  performTask,
  share,
  type AnyJob,
  type Executor,
  type Outcome,
  type Task,
} from '@noisy-channel/core';
import type { Piscina } from 'piscina';
import { noteSharedGarbage } from './shared-garbage.js';
import type { WorkerRequest } from './worker.js';

type Pool = Piscina<WorkerRequest, Outcome<unknown>>;

/** About what starting the threads costs. */
const START_MS = 100;
/** A task with no more data than this, parameters included, is likely to be quick. */
const SMALL_TASK_BYTES = 2 ** 18;

/** Does tasks on Piscina threads. It starts them once they would have saved what that costs. */
export class ThreadExecutor implements Executor {
  private pool: Promise<Pool> | undefined;
  /** The time spent inline on tasks that could have run side by side. */
  private inlineMs: number = 0;

  constructor(readonly slots: number) {}

  publish<T>(value: T): T {
    return share(value);
  }

  async execute(job: AnyJob, task: Task, siblings: number): Promise<unknown> {
    if (!this.pool) {
      // By the next turn, the tasks that came before this one have been timed.
      await nextTurn();
      if (this.staysInline(task, siblings)) return this.performInline(job, task, siblings);
    }
    const pool = await this.start();
    const result = fromOutcome(await pool.run({ job: job.name, task }));
    noteSharedGarbage(byteSize(result));
    return result;
  }

  /** From here on, every task goes to a thread. */
  start(): Promise<Pool> {
    return (this.pool ??= this.createPool());
  }

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }

  private staysInline(task: Task, siblings: number): boolean {
    if (this.pool) return false;
    return siblings === 1 || (this.inlineMs < START_MS && byteSize(task) <= SMALL_TASK_BYTES);
  }

  private performInline(job: AnyJob, task: Task, siblings: number): unknown {
    const started = performance.now();
    const result = performTask(job, task);
    if (siblings > 1) this.inlineMs += performance.now() - started;
    return result;
  }

  private async createPool(): Promise<Pool> {
    const { Piscina } = await import('piscina');
    return new Piscina({
      filename: new URL('../dist/worker.js', import.meta.url).href,
      minThreads: this.slots,
      maxThreads: this.slots,
      recordTiming: false,
    });
  }
}
