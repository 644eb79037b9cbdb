import { rmSync } from 'node:fs';
import { status } from '@grpc/grpc-js';
import type { Batch, Scheduler, Slots } from '@noisy-channel/cluster';
import {
  newArray,
  NoisyError,
  sharedArray,
  type Allocate,
  type AnyJob,
  type ErrorCode,
  type Executor,
  type MapStep,
  type Task,
} from '@noisy-channel/core';
import { formatAddress, type Address, type ServerAccess } from '@noisy-channel/rpc';
import { noteSharedGarbage } from '../shared-garbage.js';
import { cutBatches } from './batches.js';
import { printable, type NodeLink } from './node-link.js';
import { Round } from './round.js';
import { startService, type ServiceHost } from './service.js';
import { Usage } from './usage.js';

export type RoundScheduler = Pick<Scheduler, 'addSlots' | 'runRound' | 'close'>;

/** A batch that has gone wrong this often, and not on one node among several, ends the training. */
const MOST_FAULTS = 5;

/** Until nodes have joined, batches are cut as if two small ones had. */
const LEAST_SLOTS = 4;

/** Temporal's SDK makes a collection here cost several times as much, so there are fewer. */
const GARBAGE_WEIGHT = 1 / 3;

/** Has nodes do the map steps, and does the reduce steps here. */
export class Coordinator implements Executor, ServiceHost {
  readonly slots: number;
  readonly rounds: Map<string, Round> = new Map();
  readonly usage: Usage = new Usage();
  readonly allocate: Allocate;
  private readonly nodes: Set<NodeLink> = new Set();
  private readonly runs: Map<AbortSignal, number> = new Map();
  /** The names of the nodes on which a batch has gone wrong, once for each time. */
  private readonly faults: Map<string, string[]> = new Map();
  private lastRun: number = 0;
  private closing: boolean = false;
  private stopService: (() => Promise<void>) | undefined;
  private address: string = '';
  private leading: { scheduler: Promise<RoundScheduler>; folder: string } | undefined;

  constructor(
    private readonly local: Executor,
    readonly onStatus: (message: string) => void,
  ) {
    this.slots = local.slots;
    this.allocate =
      local.slots === 1
        ? newArray
        : (type, length) => {
            noteSharedGarbage(length * type.BYTES_PER_ELEMENT * GARBAGE_WEIGHT);
            return sharedArray(type, length);
          };
  }

  /** Nodes may join from here on. They get work once there is a scheduler. */
  async listen(wanted: Address, access: ServerAccess): Promise<Address> {
    const { address, stop } = await startService(this, wanted, access);
    this.stopService = stop;
    this.address = formatAddress(address);
    this.onStatus(`listening for nodes on ${this.address}`);
    return address;
  }

  /** @param folder Where the results of unfinished rounds are kept. */
  lead(scheduler: Promise<RoundScheduler>, folder: string): void {
    this.leading = { scheduler, folder };
    this.usage.startClock();
    for (const node of this.nodes) this.offerSlots(node);
  }

  admit(node: NodeLink): void {
    if (this.closing) {
      node.end('the training is over', status.OK);
      return;
    }
    this.nodes.add(node);
    this.onStatus(`${node.name} joined with ${node.threads} thread${node.threads > 1 ? 's' : ''}`);
    node.signal.addEventListener('abort', () => {
      this.nodes.delete(node);
      if (this.closing) return;
      this.onStatus(`${node.name} left: ${String(node.signal.reason)}`);
      if (this.rounds.size > 0) this.sayIfAlone();
    });
    this.offerSlots(node);
  }

  publish<T>(value: T): T {
    return this.local.publish(value);
  }

  execute(job: AnyJob, task: Task, siblings: number): Promise<unknown> {
    return this.local.execute(job, task, siblings);
  }

  async mapShards(step: MapStep): Promise<void> {
    if (!this.leading) throw new Error('the coordinator has no scheduler');
    const scheduler = await this.leading.scheduler;
    const round = new Round(step, this.leading.folder, (id) => this.rounds.has(id));
    const kept = round.replayJournal(this.allocate);
    if (kept > 0)
      this.onStatus(`resuming in mid-round: ${kept} of ${step.lanes.length} shards are done`);
    if (!this.runs.has(step.run)) this.runs.set(step.run, ++this.lastRun);
    if (this.rounds.size === 0) this.sayIfAlone();
    this.rounds.set(round.id, round);
    try {
      // A workflow that an earlier run began may count shards as done whose results were lost.
      while (!round.finished && !round.failure) {
        const slots = [...this.nodes].reduce((sum, node) => sum + slotsOf(node), 0);
        await scheduler.runRound(round.id, cutBatches(round.done, Math.max(slots, LEAST_SLOTS)));
      }
      if (round.failure) throw round.failure;
    } finally {
      this.rounds.delete(round.id);
    }
    round.dropJournal();
    this.usage.rounds++;
    this.usage.shards += step.lanes.length;
  }

  async close(): Promise<void> {
    this.closing = true;
    for (const node of this.nodes) node.end('the training is over', status.OK);
    await Promise.all([
      this.stopService?.(),
      this.withScheduler((scheduler) => scheduler.close()),
      this.local.close(),
    ]);
    if (this.leading) rmSync(this.leading.folder, { recursive: true, force: true, maxRetries: 3 });
    if (this.usage.rounds > 0) this.onStatus(`cluster: ${this.usage.toString()}`);
  }

  private offerSlots(node: NodeLink): void {
    const slots: Slots = {
      name: node.name,
      count: slotsOf(node),
      signal: node.signal,
      perform: (batch, heartbeat) => this.relay(node, batch, heartbeat),
    };
    void this.withScheduler((scheduler) => {
      scheduler.addSlots(slots);
    });
  }

  /** If the scheduler does not start, it is for `mapShards` to say so. */
  private async withScheduler(use: (scheduler: RoundScheduler) => unknown): Promise<void> {
    await this.leading?.scheduler.then(use, () => undefined);
  }

  /** Does one Temporal activity by passing it on to the node. */
  private async relay(node: NodeLink, batch: Batch, heartbeat: () => void): Promise<void> {
    const round = this.rounds.get(batch.round);
    const shards = round?.remainingIn(batch.range) ?? [];
    if (!round || shards.length === 0) return;
    for (const run of this.runs.keys()) if (run.aborted) this.runs.delete(run);
    const report = await node.assign(
      {
        job: round.step.job.name,
        run: this.runs.get(round.step.run) ?? 0,
        liveRuns: [...this.runs.values()],
        round: round.id,
        parametersHash: round.parametersHash,
        shards,
      },
      heartbeat,
    );
    this.usage.nodeSeconds += report.cpuSeconds;
    if (round.failure) throw round.failure;
    if (report.code) throw new NoisyError(report.code as ErrorCode, report.problem);
    if (report.problem) throw this.fault(node, batch, printable(report.problem));
    if (round.remainingIn(batch.range).length > 0) throw new Error('some shards are left');
  }

  /** Sends the node away for a while, so that a sick one cannot take every retry. */
  private fault(node: NodeLink, { round, range }: Batch, problem: string): Error {
    const key = `${round}/${range[0]}`;
    const names = [...(this.faults.get(key) ?? []), node.name];
    this.faults.set(key, names);
    const untried = new Set(names).size === 1 && this.nodes.size > 1;
    node.end(problem);
    if (names.length < MOST_FAULTS || untried) return new Error(problem);
    return new NoisyError(
      'system',
      `a task failed ${names.length} times, last on ${node.name}: ${problem}`,
    );
  }

  private sayIfAlone(): void {
    if (this.nodes.size > 0) return;
    this.onStatus(
      `waiting for a node to join at ${this.address}: start one with \`noisy node --cluster ADDRESS\``,
    );
  }
}

/** One more than its threads, so that a node has its next batch at hand. */
function slotsOf(node: NodeLink): number {
  return node.threads + 1;
}
