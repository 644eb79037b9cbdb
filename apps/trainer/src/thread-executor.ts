import {
  byteSize,
  fromOutcome,
  inlineExecutor,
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

/** Does tasks on Piscina threads, which start only once some round has more than one task. */
export class ThreadExecutor implements Executor {
  private pool: Promise<Pool> | undefined;

  constructor(readonly slots: number) {}

  publish<T>(value: T): T {
    return share(value);
  }

  async execute(job: AnyJob, task: Task, siblings: number): Promise<unknown> {
    if (siblings === 1 && !this.pool) return inlineExecutor.execute(job, task, siblings);
    const pool = await (this.pool ??= this.startPool());
    const result = fromOutcome(await pool.run({ job: job.name, task }));
    noteSharedGarbage(byteSize(result));
    return result;
  }

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }

  private async startPool(): Promise<Pool> {
    const { Piscina } = await import('piscina');
    return new Piscina({
      filename: new URL('../dist/worker.js', import.meta.url).href,
      minThreads: this.slots,
      maxThreads: this.slots,
      recordTiming: false,
    });
  }
}
