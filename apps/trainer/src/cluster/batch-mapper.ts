import {
  byteSize,
  type AnyJob,
  type Executor,
  type JobTypes,
  type MapResult,
  type Task,
} from '@noisy-channel/core';
import type { Assignment, Shard } from '@noisy-channel/rpc/cluster';
import { noteSharedGarbage } from '../shared-garbage.js';
import { RunMemory } from './run-memory.js';
import type { ShardCache } from './shard-cache.js';
import type { Transfers } from './transfers.js';
import type { ShardResult } from './wire.js';

/** What a node has for all its sessions. */
export interface Workshop {
  executor: Executor;
  shardCache: ShardCache;
  memory: number;
  findJob(name: string): Promise<AnyJob>;
}

/** The jobs' caches and the results that wait to be combined get these shares of the memory. */
const CACHE_SHARE = 0.35;
const WAITING_SHARE = 0.1;

/** Does assignments on a node. While one shard is mapped, the next arrives and the last leaves. */
export class BatchMapper {
  private readonly memory: RunMemory;

  constructor(
    private readonly workshop: Workshop,
    private readonly transfers: Transfers,
  ) {
    this.memory = new RunMemory(transfers, workshop.memory * CACHE_SHARE);
  }

  async map(assignment: Assignment): Promise<void> {
    const { round, run, shards } = assignment;
    let arriving = later(this.inputsOf(round, shards[0]));
    const job = await this.workshop.findJob(assignment.job);
    const parameters = await this.memory.parameters(assignment);
    const mostWaiting = (this.workshop.memory * WAITING_SHARE) / this.workshop.executor.slots;
    let leaving: Promise<unknown> | undefined;
    let waiting: ShardResult[] = [];
    for (const [at, { index }] of shards.entries()) {
      const [shard, state] = await arriving;
      const last = at === shards.length - 1;
      if (!last) arriving = later(this.inputsOf(round, shards[at + 1]));
      const task: Task = {
        step: 'map',
        parameters,
        index,
        shard,
        state,
        cache: this.memory.cache(run, index),
      };
      const { cache, ...result } = (await this.execute(job, task)) as MapResult<JobTypes>;
      this.memory.keepCache(run, index, cache);
      noteSharedGarbage(byteSize([shard, state]));
      waiting.push({ index, ...result });
      if (job.combine && !last && byteSize(waiting) < mostWaiting) continue;
      const results = await this.combine(job, parameters, waiting);
      waiting = [];
      await leaving;
      leaving = later(this.transfers.deliver({ round, results }));
    }
    await leaving;
  }

  private execute(job: AnyJob, task: Task): Promise<unknown> {
    this.transfers.signal.throwIfAborted();
    return this.workshop.executor.execute(job, task, 1);
  }

  /** Leaves all the statistics with the first result. */
  private async combine(
    job: AnyJob,
    parameters: unknown,
    results: ShardResult[],
  ): Promise<ShardResult[]> {
    if (results.length === 1) return results;
    const partitions = Math.max(...results.map(({ statistics }) => statistics?.length ?? 0));
    const combined: unknown[] = [];
    for (let partition = 0; partition < partitions; partition++) {
      const statistics = results
        .map((result) => result.statistics?.[partition])
        .filter((part) => part !== undefined);
      const task: Task = { step: 'combine', parameters, partition, statistics };
      combined.push(statistics.length > 1 ? await this.execute(job, task) : statistics[0]);
    }
    return results.map((result, at) => ({
      ...result,
      statistics: at === 0 ? combined : undefined,
    }));
  }

  private inputsOf(
    round: string,
    { hash, stateHash }: Shard,
  ): Promise<[shard: unknown, state: unknown]> {
    return Promise.all([
      this.obtain(round, hash),
      stateHash ? this.obtain(round, stateHash) : undefined,
    ]);
  }

  private async obtain(round: string, hash: string): Promise<unknown> {
    const cached = this.workshop.shardCache.get(hash);
    if (cached) return cached.value;
    const value = await this.transfers.fetch(round, hash);
    this.workshop.shardCache.put(hash, value);
    return value;
  }
}

/** Marks a promise as one that is awaited later, if nothing else has failed by then. */
function later<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => undefined);
  return promise;
}
