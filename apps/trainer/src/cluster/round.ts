import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Range } from '@noisy-channel/cluster';
import {
  contentHash,
  NoisyError,
  readPacked,
  storedHash,
  writePacked,
  type Allocate,
  type MapStep,
} from '@noisy-channel/core';
import type { Shard } from '@noisy-channel/rpc/cluster';
import { buildId } from '../build-id.js';
import { detachArrays, type ShardResult } from './wire.js';

const ID_DIGITS = 24;

/** One round's map step, as the coordinator sees it: the data on offer, and which shards are done. */
export class Round {
  /** Named by its content, so that a rerun finds its workflow and its journal. */
  readonly id: string;
  readonly parametersHash: string;
  readonly done: boolean[];
  /** Set if a result could not be taken in. No node can mend that. */
  failure: NoisyError | undefined;
  private readonly shards: Shard[];
  private readonly parameters: Map<string, unknown>;
  /** The shards whose text or state has a hash. */
  private readonly holders: Map<string, Shard[]> = new Map();
  private readonly journal: string;
  private keepsJournal: boolean = true;

  constructor(
    readonly step: MapStep,
    folder: string,
    isTaken: (id: string) => boolean,
  ) {
    const { outline, arrays } = detachArrays(step.parameters);
    this.parametersHash = contentHash(outline);
    this.parameters = new Map([[this.parametersHash, outline], ...arrays]);
    this.shards = step.lanes.map(({ shard, state }, index) => ({
      index,
      hash: storedHash(shard),
      stateHash: state ? storedHash(state) : '',
    }));
    for (const shard of this.shards) {
      for (const hash of [shard.hash, shard.stateHash].filter(Boolean)) {
        this.holders.set(hash, [...(this.holders.get(hash) ?? []), shard]);
      }
    }
    this.done = this.shards.map(() => false);
    const content = contentHash([buildId(), this.parametersHash, this.shards]).slice(0, ID_DIGITS);
    this.id = `${step.job.name.replace(/\W/g, '-')}-${content}`;
    while (isTaken(this.id)) this.id += '+';
    this.journal = join(folder, this.id);
  }

  get finished(): boolean {
    return !this.done.includes(false);
  }

  remainingIn([start, end]: Range): Shard[] {
    return this.shards.slice(start, end).filter(({ index }) => !this.done[index]);
  }

  /** The data with this hash, unless no shard needs it any more. */
  find(hash: string): { value: unknown; isParameter: boolean } | undefined {
    if (this.parameters.has(hash)) return { value: this.parameters.get(hash), isParameter: true };
    const holder = this.holders.get(hash)?.find(({ index }) => !this.done[index]);
    if (!holder) return undefined;
    const { shard, state } = this.step.lanes[holder.index];
    return { value: (hash === holder.hash ? shard : state)?.load(), isParameter: false };
  }

  /** Takes results in, unless one of their shards is done already: each counts once. */
  deliver(results: ShardResult[]): boolean {
    if (!this.wants(results)) return false;
    if (this.keepsJournal) this.record(results);
    this.accept(results);
    return true;
  }

  /** Takes in what a killed run of this round had received, and says for how many shards. */
  replayJournal(allocate: Allocate): number {
    for (const name of existsSync(this.journal) ? readdirSync(this.journal) : []) {
      try {
        const results = readPacked(
          join(this.journal, name),
          (next) => next() as ShardResult[],
          allocate,
        );
        if (this.wants(results)) this.accept(results);
      } catch {
        // The kill cut this entry short, so its shards are mapped again.
      }
    }
    return this.done.filter(Boolean).length;
  }

  dropJournal(): void {
    rmSync(this.journal, { recursive: true, force: true });
  }

  /** Temporal will remember these shards as done, so a rerun should find their results. */
  private record(results: ShardResult[]): void {
    try {
      writePacked(join(this.journal, String(results[0].index)), [results]);
    } catch {
      // A rerun can map them again, and the rest of the training has more need of the disk.
      this.keepsJournal = false;
      this.dropJournal();
    }
  }

  private wants(results: readonly ShardResult[]): boolean {
    const open = new Set(
      results.map(({ index }) => index).filter((index) => index in this.done && !this.done[index]),
    );
    return open.size > 0 && open.size === results.length && !this.failure;
  }

  private accept(results: readonly ShardResult[]): void {
    try {
      for (const { index, statistics, state, output } of results) {
        this.done[index] = true;
        this.step.accept(index, { statistics, state, output });
      }
    } catch (cause) {
      this.failure =
        cause instanceof NoisyError ? cause : new NoisyError('system', String(cause), { cause });
    }
  }
}
