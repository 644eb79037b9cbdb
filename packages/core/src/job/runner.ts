import type { AnyJob, Job, JobResult, JobTypes, MapResult } from './job.js';
import { onDemand, Store, type Stored } from './store.js';
import { inlineExecutor, type Executor, type Task } from './task.js';

export const DEFAULT_MEMORY: number = 4 * 2 ** 30;

/** The store and the running tasks each get this share; the rest is for parameters and Node. */
const STORE_SHARE = 0.35;
const TASK_SHARE = 0.35;

export interface Progress {
  label: string;
  done: number;
  total: number;
}

export interface RunnerOptions {
  /** Bytes that training may use. It decides what is spilled, never what the model is. */
  memory?: number;
  onProgress?: (progress: Progress) => void;
  /** By default, tasks run inline on the calling thread. */
  executor?: Executor;
}

/** What one shard carries between rounds. */
interface Lane {
  shard: Stored<unknown>;
  state?: Stored<unknown>;
  cache?: Stored<unknown>;
  output?: Stored<unknown>;
}

/** Runs training jobs, several at once if asked to, and stores what they leave between rounds. */
export class Runner {
  readonly store: Store;
  /** Bytes that one task may use: what a job should choose its number of partitions by. */
  readonly taskMemory: number;
  private readonly executor: Executor;
  private readonly onProgress: RunnerOptions['onProgress'];

  constructor({
    memory = DEFAULT_MEMORY,
    executor = inlineExecutor,
    onProgress,
  }: RunnerOptions = {}) {
    this.executor = executor;
    this.onProgress = onProgress;
    this.store = new Store(memory * STORE_SHARE, (value) => executor.publish(value));
    this.taskMemory = (memory * TASK_SHARE) / executor.slots;
  }

  /** The shards stay the caller's to release. */
  async run<T extends JobTypes>(
    job: Job<T>,
    shards: readonly Stored<T['shard']>[],
    initial: T['parameters'],
  ): Promise<JobResult<T>> {
    const lanes: Lane[] = shards.map((shard) => ({ shard }));
    try {
      for (let parameters = initial; ;) {
        parameters = this.executor.publish(parameters);
        const totals = await this.runRound(job, lanes, parameters);
        const next = job.update?.(parameters, totals) ?? { parameters, done: true };
        parameters = next.parameters;
        if (next.done) {
          return { parameters, totals, outputs: lanes.flatMap((lane) => lane.output ?? []) };
        }
        releaseAll(totals);
      }
    } finally {
      releaseAll(lanes.flatMap((lane) => [lane.state, lane.cache]));
    }
  }

  /** Stops the workers and drops spilled data. */
  async close(): Promise<void> {
    await this.executor.close();
    this.store.close();
  }

  private async runRound(
    job: AnyJob,
    lanes: Lane[],
    parameters: unknown,
  ): Promise<Stored<unknown>[]> {
    const partitions = job.partitions?.(parameters);
    const label = job.label(parameters);
    const progress = { label, done: 0, total: lanes.length + (partitions ?? 0) };
    this.onProgress?.({ ...progress });

    const reducer = partitions === undefined ? job.reduce?.(parameters, 0) : undefined;
    const waiting = Array.from({ length: partitions ?? 0 }, (): Stored<unknown>[] => []);
    await this.forEachTask(lanes.length, progress, async (index) => {
      const { statistics = [] } = await this.map(job, lanes, index, parameters);
      statistics.forEach((part, partition) => {
        if (part === undefined) return;
        if (reducer) reducer.add(part);
        else waiting[partition][index] = this.store.put(part);
      });
    });
    if (reducer) {
      const total = reducer.finish();
      return [onDemand(() => total)];
    }

    const totals: Stored<unknown>[] = [];
    await this.forEachTask(waiting.length, progress, async (partition) => {
      // Flattening closes the holes of shards that had nothing for this partition.
      const parts = waiting[partition].flat();
      const task: Task = { step: 'reduce', parameters, partition, statistics: parts.map(refer) };
      const total = await this.executor.execute(job, task, waiting.length);
      releaseAll(parts);
      totals[partition] = this.store.put(total);
    });
    return totals;
  }

  private async map(
    job: AnyJob,
    lanes: Lane[],
    index: number,
    parameters: unknown,
  ): Promise<MapResult<JobTypes>> {
    const lane = lanes[index];
    const [shard, state, cache] = [lane.shard, lane.state, lane.cache].map(refer);
    const task: Task = { step: 'map', parameters, index, shard, state, cache };
    const result = (await this.executor.execute(job, task, lanes.length)) as MapResult<JobTypes>;
    for (const field of ['state', 'cache', 'output'] as const) {
      if (result[field] === undefined && field !== 'output') continue;
      lane[field]?.release();
      lane[field] = result[field] === undefined ? undefined : this.store.put(result[field]);
    }
    return result;
  }

  /** Keeps every slot busy and one task queued, so results never pile up. Stops at a failure. */
  private async forEachTask(
    count: number,
    progress: Progress,
    work: (index: number) => Promise<void>,
  ): Promise<void> {
    let next = 0;
    const failures: unknown[] = [];
    const drain = async (): Promise<void> => {
      while (next < count && failures.length === 0) {
        await work(next++).catch((error: unknown) => failures.push(error));
        progress.done++;
        this.onProgress?.({ ...progress });
      }
    };
    await Promise.all(Array.from({ length: this.executor.slots + 1 }, drain));
    if (failures.length > 0) throw failures[0];
  }
}

function refer(stored: Stored<unknown> | undefined): unknown {
  return stored?.reference ?? stored?.load();
}

export function releaseAll(values: readonly (Stored<unknown> | undefined)[]): void {
  for (const value of values) value?.release();
}
