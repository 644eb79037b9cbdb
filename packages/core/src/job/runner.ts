import { Checkpoints, type CheckpointOptions } from './checkpoints.js';
import type { AnyJob, Job, JobResult, JobTypes, MapResult } from './job.js';
import { onDemand, releaseAll, Store, type Stored } from './store.js';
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
  /** Hears what happens besides progress, such as resuming, in words for the user. */
  onStatus?: (message: string) => void;
  /** Where to save rounds, so that the same training can continue after a kill. */
  checkpoints?: CheckpointOptions;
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
  private readonly checkpoints: Checkpoints | undefined;
  private readonly onProgress: RunnerOptions['onProgress'];

  constructor({
    memory = DEFAULT_MEMORY,
    executor = inlineExecutor,
    onProgress,
    onStatus,
    checkpoints,
  }: RunnerOptions = {}) {
    this.executor = executor;
    this.onProgress = onProgress;
    this.store = new Store(memory * STORE_SHARE, (value) => executor.publish(value));
    const taskMemory = (memory * TASK_SHARE) / executor.slots;
    this.checkpoints =
      checkpoints && new Checkpoints(checkpoints, this.store, taskMemory, onStatus);
    this.taskMemory = this.checkpoints?.taskMemory ?? taskMemory;
  }

  /** The shards stay the caller's to release. */
  async run<T extends JobTypes>(
    job: Job<T>,
    shards: readonly Stored<T['shard']>[],
    initial: T['parameters'],
  ): Promise<JobResult<T>> {
    const checkpoint = this.checkpoints?.open(job, shards, initial);
    const found = checkpoint?.found;
    if (found?.done) {
      return { parameters: found.parameters, totals: found.totals, outputs: found.outputs };
    }
    const lanes: Lane[] = shards.map((shard, index) => ({ shard, state: found?.states[index] }));
    const run = new AbortController();
    try {
      for (let parameters = found ? found.parameters : initial; ;) {
        parameters = this.executor.publish(parameters);
        const totals = await this.runRound(job, lanes, parameters, run.signal);
        const next = job.update?.(parameters, totals) ?? { parameters, done: true };
        parameters = next.parameters;
        if (next.done) {
          const result = {
            parameters,
            totals,
            outputs: lanes.flatMap((lane) => lane.output ?? []),
          };
          checkpoint?.offer({ done: true, states: [], ...result });
          return result;
        }
        releaseAll(totals);
        const states = lanes.map((lane) => lane.state);
        checkpoint?.offer({ done: false, parameters, states, totals: [], outputs: [] });
      }
    } finally {
      run.abort();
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
    run: AbortSignal,
  ): Promise<Stored<unknown>[]> {
    const partitions = job.partitions?.(parameters);
    const advance = this.startProgress(job.label(parameters), lanes.length + (partitions ?? 0));

    const reducer = partitions === undefined ? job.reduce?.(parameters, 0) : undefined;
    const waiting = Array.from({ length: partitions ?? 0 }, (): Stored<unknown>[] => []);
    const accept = (index: number, result: MapResult<JobTypes>): void => {
      this.keep(lanes[index], result);
      result.statistics?.forEach((part, partition) => {
        if (part === undefined) return;
        if (reducer) reducer.add(part);
        else waiting[partition][index] = this.store.put(part);
      });
      advance();
    };
    if (this.executor.mapShards)
      await this.executor.mapShards({ job, parameters, run, lanes, accept });
    else {
      await this.forEachTask(lanes.length, async (index) => {
        accept(index, await this.map(job, lanes, index, parameters));
      });
    }
    if (reducer) {
      const total = reducer.finish();
      return [onDemand(() => total)];
    }

    const totals: Stored<unknown>[] = [];
    await this.forEachTask(waiting.length, async (partition) => {
      // Flattening closes the holes of shards that had nothing for this partition.
      const parts = waiting[partition].flat();
      const task: Task = { step: 'reduce', parameters, partition, statistics: parts.map(refer) };
      const total = await this.executor.execute(job, task, waiting.length);
      releaseAll(parts);
      totals[partition] = this.store.put(total);
      advance();
    });
    return totals;
  }

  /** Gives a function to call when a task is done. */
  private startProgress(label: string, total: number): () => void {
    let done = 0;
    const advance = (): void => this.onProgress?.({ label, done: done++, total });
    advance();
    return advance;
  }

  private map(
    job: AnyJob,
    lanes: Lane[],
    index: number,
    parameters: unknown,
  ): Promise<MapResult<JobTypes>> {
    const lane = lanes[index];
    const [shard, state, cache] = [lane.shard, lane.state, lane.cache].map(refer);
    const task: Task = { step: 'map', parameters, index, shard, state, cache };
    return this.executor.execute(job, task, lanes.length) as Promise<MapResult<JobTypes>>;
  }

  private keep(lane: Lane, result: MapResult<JobTypes>): void {
    for (const field of ['state', 'cache', 'output'] as const) {
      if (result[field] === undefined && field !== 'output') continue;
      lane[field]?.release();
      lane[field] = result[field] === undefined ? undefined : this.store.put(result[field]);
    }
  }

  /** Keeps every slot busy and one task queued, so results never pile up. Stops at a failure. */
  private async forEachTask(count: number, work: (index: number) => Promise<void>): Promise<void> {
    let next = 0;
    const failures: unknown[] = [];
    const drain = async (): Promise<void> => {
      while (next < count && failures.length === 0) {
        await work(next++).catch((error: unknown) => failures.push(error));
      }
    };
    await Promise.all(Array.from({ length: this.executor.slots + 1 }, drain));
    if (failures.length > 0) throw failures[0];
  }
}

function refer(stored: Stored<unknown> | undefined): unknown {
  return stored?.reference ?? stored?.load();
}
