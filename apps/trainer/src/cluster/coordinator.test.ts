import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { status } from '@grpc/grpc-js';
import type { Range, Slots } from '@noisy-channel/cluster';
import {
  inlineExecutor,
  NoisyError,
  onDemand,
  Runner,
  type AnyJob,
  type Job,
} from '@noisy-channel/core';
import { clientArguments, formatAddress, parseAddress } from '@noisy-channel/rpc';
import { CoordinatorServiceClient } from '@noisy-channel/rpc/cluster';
import { Coordinator, type RoundScheduler } from './coordinator.js';
import { serve } from './node.js';
import { ShardCache } from './shard-cache.js';

/** Stands in for Temporal, which the conformance checks use: any node, until one succeeds. */
class TurnTaking implements RoundScheduler {
  private readonly nodes: Slots[] = [];
  private turn = 0;
  /** How many nodes get each batch at once. */
  copies = 1;

  addSlots(slots: Slots) {
    this.nodes.push(slots);
  }

  async runRound(round: string, ranges: Range[]) {
    for (const range of ranges) {
      await Promise.all(Array.from({ length: this.copies }, () => this.perform(round, range)));
    }
  }

  async close() {}

  private async perform(round: string, range: Range) {
    for (; ; await sleep(10)) {
      const present = this.nodes.filter(({ signal }) => !signal.aborted);
      if (present.length < this.copies) continue;
      try {
        return await present[this.turn++ % present.length].perform(
          { round, range },
          () => undefined,
        );
      } catch (error) {
        if (error instanceof NoisyError) throw error;
      }
    }
  }
}

const TABLE_BYTES = 3_000_000;
const SHARD_BYTES = 40_000;
const STATISTICS_BYTES = 80_000;
const SHARDS = Array.from({ length: 20 }, (_, seed) =>
  onDemand(() => new Uint8Array(SHARD_BYTES).fill(seed)),
);
const INITIAL = { table: new Uint8Array(TABLE_BYTES).fill(3), sums: [] };
const TOKEN = 'right';

const add = (parts: Float64Array[]) =>
  parts.reduce((sum, part) => sum.map((value, at) => value + part[at]));

const summing: Job<{
  shard: Uint8Array;
  parameters: { table: Uint8Array; sums: number[] };
  statistics: Float64Array;
  total: number;
  state: number;
  cache: { first: number };
  output: number;
}> = {
  name: 'test/summing',
  label: () => 'summing',
  partitions: () => 2,
  map(shard, { table, sums }, { index, state = index, cache = { first: shard[0] } }) {
    const next = state * table[TABLE_BYTES - 1] + cache.first + sums.length;
    const statistics = [undefined, undefined] as (Float64Array | undefined)[];
    statistics[index % 2] = new Float64Array(STATISTICS_BYTES / 8).fill(next);
    return { statistics, state: next, cache, output: next };
  },
  reduce() {
    const parts: Float64Array[] = [];
    return { add: (part) => parts.push(part), finish: () => add(parts)[7] };
  },
  update: ({ table, sums }, totals) => ({
    parameters: { table, sums: [...sums, ...totals.map((total) => total.load())] },
    done: sums.length === 2,
  }),
};

async function train(runner: Runner, job = summing) {
  const { parameters, outputs } = await runner.run(job, SHARDS, INITIAL);
  return [parameters.sums, outputs.map((output) => output.load())];
}

let folder: string;
let endings: (() => unknown)[];
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'noisy-cluster-'));
  endings = [];
});
afterEach(async () => {
  for (const end of endings.reverse()) await end();
  rmSync(folder, { recursive: true });
});

async function startCluster(scheduler = new TurnTaking()) {
  const said: string[] = [];
  const coordinator = new Coordinator(inlineExecutor, (message) => said.push(message));
  const address = await coordinator.listen(parseAddress('0'), { token: TOKEN });
  coordinator.lead(Promise.resolve(scheduler), join(folder, 'coordinator'));
  const runner = new Runner({ executor: coordinator });
  endings.push(() => runner.close());
  return {
    runner,
    said,
    usage: coordinator.usage,
    client(token: string) {
      const client = new CoordinatorServiceClient(...clientArguments(address, { token }));
      endings.push(() => client.close());
      return client;
    },
    addNode(job: AnyJob = summing, token = TOKEN) {
      const leaving = new AbortController();
      const shardCache = new ShardCache(join(folder, 'node'), 2 ** 24);
      const workshop = {
        executor: inlineExecutor,
        shardCache,
        memory: 2 ** 30,
        findJob: async () => job,
      };
      const options = {
        address: formatAddress(address),
        access: { token },
        signal: leaving.signal,
      };
      endings.push(() => leaving.abort());
      return serve(workshop, options);
    },
  };
}

const failingAt = (bad: number, error: () => Error): typeof summing => ({
  ...summing,
  map(shard, parameters, context) {
    if (context.index === bad) throw error();
    return summing.map(shard, parameters, context);
  },
});

test('a node gives the local result, and gets each shard and unchanged array once', async () => {
  const { runner, addNode, usage, said } = await startCluster();
  const training = train(runner);
  await sleep(0);
  expect(said.at(-1)).toMatch(/^waiting for a node/);
  void addNode();
  expect(await training).toEqual(await train(new Runner()));
  expect(usage.parameterBytes / TABLE_BYTES).toBeCloseTo(1, 2);
  expect(usage.shardBytes / (SHARDS.length * SHARD_BYTES)).toBeCloseTo(1, 2);
});

test('a node combines statistics before it sends them', async () => {
  const { runner, addNode, usage } = await startCluster();
  void addNode({ ...summing, combine: add });
  expect(await train(runner)).toEqual(await train(new Runner()));
  expect(usage.receivedBytes).toBeLessThan(0.9 * 2 * SHARDS.length * STATISTICS_BYTES);
});

test('a shard that two nodes do counts once', async () => {
  const { runner, addNode } = await startCluster(Object.assign(new TurnTaking(), { copies: 2 }));
  const map = jest.fn(summing.map);
  void addNode({ ...summing, map });
  void addNode({ ...summing, map, combine: add });
  expect(await train(runner)).toEqual(await train(new Runner()));
  expect(map.mock.calls.length).toBeGreaterThan(2 * SHARDS.length);
});

test('bad input fails once, with the local message', async () => {
  const { runner, addNode } = await startCluster();
  const error = jest.fn(() => new NoisyError('bad-input', 'a.txt, line 3: no words'));
  void addNode(failingAt(5, error));
  await expect(train(runner)).rejects.toMatchObject({
    code: 'bad-input',
    message: 'a.txt, line 3: no words',
  });
  expect(error).toHaveBeenCalledTimes(1);
});

test('a sick node does not stop the training', async () => {
  const { runner, addNode, said } = await startCluster();
  void addNode({ ...summing, map: () => JSON.parse('') });
  const training = train(runner);
  while (!said.some((line) => / left: .*JSON/.test(line))) await sleep(10);
  void addNode();
  expect(await training).toEqual(await train(new Runner()));
});

test('a task that fails on every node ends the training', async () => {
  const { runner, addNode } = await startCluster();
  for (let node = 0; node < 5; node++) void addNode(failingAt(0, () => new RangeError('a bug')));
  await expect(train(runner)).rejects.toThrow(/failed 5 times, last on .*: a bug/);
});

test('a rerun takes up the results of its unfinished round', async () => {
  const first = await startCluster();
  void first.addNode(failingAt(7, () => new NoisyError('limit', 'stop here')));
  await expect(train(first.runner)).rejects.toThrow('stop here');
  const { runner, addNode, said } = await startCluster();
  const map = jest.fn(summing.map);
  void addNode({ ...summing, map });
  expect(await train(runner)).toEqual(await train(new Runner()));
  expect(said).toContain('resuming in mid-round: 7 of 20 shards are done');
  expect(map).toHaveBeenCalledTimes(2 * SHARDS.length - 7);
});

test('a wrong token is refused on every call, and gets no data', async () => {
  const { addNode, client, usage } = await startCluster();
  await expect(addNode(summing, 'wrong')).rejects.toThrow(/refused this node: the token is wrong/);
  const [fetched] = await once(client('wrong').fetch({ round: '', hash: '' }), 'error');
  const delivered = await new Promise((resolve) => client('wrong').deliver(resolve).end());
  expect([fetched, delivered]).toMatchObject(Array(2).fill({ code: status.UNAUTHENTICATED }));
  expect(usage.shardBytes + usage.parameterBytes).toBe(0);
});

test('a node of another version is refused, with both versions named', async () => {
  const { client, said } = await startCluster();
  const call = client(TOKEN).join();
  call.write({ hello: { version: '0.0.1', name: 'old', threads: 1 } });
  const [error] = await once(call, 'error');
  expect(error.code).toBe(status.FAILED_PRECONDITION);
  expect(said.at(-1)).toMatch(
    /^refused old: the node is version 0\.0\.1, and the coordinator is \d/,
  );
});
