import { byteSize } from '@noisy-channel/core';
import type { Assignment } from '@noisy-channel/rpc/cluster';
import { noteSharedGarbage } from '../shared-garbage.js';
import type { Transfers } from './transfers.js';
import { attachArrays } from './wire.js';

interface Run {
  round: string;
  parameters: Promise<unknown> | undefined;
  /** The large arrays of the parameters, by hash. */
  arrays: Map<string, unknown>;
  /** What the job's `map` returned as its cache, by shard. */
  caches: Map<number, unknown>;
}

/** What a node keeps in memory from round to round, for each job that is running. */
export class RunMemory {
  private readonly runs: Map<number, Run> = new Map();
  private cacheBytes: number = 0;

  constructor(
    private readonly transfers: Transfers,
    private readonly cacheBudget: number,
  ) {}

  /** Fetches a round's parameters once, and of their large arrays only those that are new. */
  parameters(assignment: Assignment): Promise<unknown> {
    const run = this.runs.get(assignment.run) ?? newRun();
    this.runs.set(assignment.run, run);
    if (run.round !== assignment.round) run.parameters = undefined;
    run.round = assignment.round;
    return (run.parameters ??= this.load(run, assignment).catch((error: unknown) => {
      if (run.round === assignment.round) run.parameters = undefined;
      throw error;
    }));
  }

  cache(run: number, index: number): unknown {
    return this.runs.get(run)?.caches.get(index);
  }

  /** Keeps the first caches that fit: shards come round in turn, so the newest are no better. */
  keepCache(run: number, index: number, cache: unknown): void {
    const caches = this.runs.get(run)?.caches;
    if (!caches || cache === undefined) return;
    this.cacheBytes -= byteSize(caches.get(index));
    caches.delete(index);
    if (this.cacheBytes + byteSize(cache) > this.cacheBudget) return;
    this.cacheBytes += byteSize(cache);
    caches.set(index, cache);
  }

  private async load(run: Run, { round, parametersHash, liveRuns }: Assignment): Promise<unknown> {
    const outline = await this.transfers.fetch(round, parametersHash);
    const arrays = new Map<string, unknown>();
    const known = [...this.runs.values()].map((each) => each.arrays);
    attachArrays(outline, (hash) =>
      arrays.set(hash, known.find((map) => map.has(hash))?.get(hash)),
    );
    noteSharedGarbage(byteSize([...run.arrays].filter(([hash]) => !arrays.has(hash))));
    run.arrays = arrays;
    this.forgetAllBut(liveRuns);
    await Promise.all(
      [...arrays].map(async ([hash, array]) => {
        arrays.set(hash, array ?? (await this.transfers.fetch(round, hash)));
      }),
    );
    return attachArrays(outline, (hash) => arrays.get(hash));
  }

  private forgetAllBut(liveRuns: readonly number[]): void {
    for (const [id, { caches, arrays }] of this.runs) {
      // A run with a higher number began after the list was made.
      if (liveRuns.includes(id) || id > Math.max(...liveRuns)) continue;
      this.runs.delete(id);
      this.cacheBytes -= byteSize([...caches]);
      noteSharedGarbage(byteSize([...caches, ...arrays]));
    }
  }
}

function newRun(): Run {
  return { round: '', parameters: undefined, arrays: new Map(), caches: new Map() };
}
