import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onDemand, Runner, type Job, type RunnerOptions } from '../index.js';

let root: string;
let folder: string;
beforeEach(() => {
  root = fs.mkdtempSync(join(tmpdir(), 'noisy-checkpoints-'));
  folder = join(root, 'training');
});
afterEach(() => {
  jest.restoreAllMocks();
  fs.rmSync(root, { recursive: true });
});

interface Walk {
  shard: number;
  parameters: { round: Int32Array; drift: number };
  statistics: number;
  total: number;
  state: Int32Array;
  output: Int32Array;
}

interface Attempt extends RunnerOptions {
  shards?: number[];
  drift?: number;
  dieAtMap?: number;
  onMap?: () => void;
}

/** Two jobs of three rounds and two shards, the second fed by the first: twelve maps in all. */
async function train({ shards = [1, 2], drift = 1, dieAtMap, onMap, ...options }: Attempt = {}) {
  let maps = 0;
  const walk: Job<Walk> = {
    name: 'test/walk',
    label: ({ round }) => `round ${round[0] + 1}`,
    map(shard, { drift }, { state = Int32Array.of(shard) }) {
      if (maps++ === dieAtMap) throw new Error('killed');
      onMap?.();
      state[0] = 3 * state[0] + drift;
      return { statistics: [state[0]], state, output: state.slice() };
    },
    reduce() {
      let sum = 0;
      return { add: (value) => (sum += value), finish: () => sum };
    },
    update: ({ round }, [total]) => ({
      parameters: { round, drift: total.load() % 7 },
      done: ++round[0] === 3,
    }),
  };
  const said: string[] = [];
  const onStatus = (message: string) => said.push(message);
  const runner = new Runner({ checkpoints: { folder, interval: 0 }, onStatus, ...options });
  const run = (values: number[], drift: number) =>
    runner.run(
      walk,
      values.map((value) => onDemand(() => value)),
      { round: new Int32Array(1), drift },
    );
  try {
    const first = await run(shards, drift);
    const second = await run(
      first.outputs.map((output) => output.load()[0]),
      first.totals[0].load(),
    );
    const model = [second.parameters.drift, ...second.outputs.map((output) => output.load()[0])];
    return { model, maps, said, taskMemory: runner.taskMemory };
  } finally {
    await runner.close();
  }
}

const uninterrupted = async (attempt?: Attempt) =>
  (await train({ ...attempt, checkpoints: undefined })).model;
const kill = (attempt: Attempt) => expect(train(attempt)).rejects.toThrow('killed');

test.each([0, 1, 2, 5, 6, 7, 9, 11])(
  'a run killed at map %i redoes only that round',
  async (dieAtMap) => {
    await kill({ dieAtMap, memory: dieAtMap % 2 ? 0 : undefined });
    const { model, maps } = await train();
    expect(model).toEqual(await uninterrupted());
    expect(maps).toBe(12 - 2 * Math.floor(dieAtMap / 2));
  },
);

test('it says where it resumes', async () => {
  await kill({ dieAtMap: 9 });
  expect((await train()).said).toEqual([
    'resuming from a checkpoint: test/walk is done',
    'resuming from a checkpoint: round 2',
  ]);
});

test('other data, other parameters or other code start afresh', async () => {
  await kill({ dieAtMap: 5 });
  const otherCode = { checkpoints: { folder, interval: 0, version: () => 'next' } };
  for (const change of [{ shards: [1, 3] }, { drift: 2 }, otherCode]) {
    expect(await train(change)).toMatchObject({ model: await uninterrupted(change), maps: 12 });
  }
});

test('a damaged checkpoint is noticed and its work done again', async () => {
  await kill({ dieAtMap: 5 });
  const path = join(folder, fs.readdirSync(folder).find((name) => name.startsWith('test')) ?? '');
  const bytes = fs.readFileSync(path);
  bytes[bytes.length - 6] ^= 1;
  fs.writeFileSync(path, bytes);
  expect(await train()).toMatchObject({
    model: await uninterrupted(),
    maps: 12,
    said: [expect.stringMatching(/is damaged/)],
  });
});

test('a folder that cannot be written costs one warning', async () => {
  fs.writeFileSync(folder, '');
  expect(await train()).toMatchObject({
    model: await uninterrupted(),
    said: [expect.stringMatching(/goes on without checkpoints/)],
  });
});

test('by default, quick training writes nothing and slow training resumes', async () => {
  let clock = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => clock);
  await train({ checkpoints: { folder }, onMap: () => (clock += 100) });
  expect(fs.readdirSync(root)).toEqual([]);
  await kill({ checkpoints: { folder }, onMap: () => (clock += 500), dieAtMap: 9 });
  expect((await train()).maps).toBe(4);
});

test('a rerun keeps its partitions when it has more memory, but obeys a lower limit', async () => {
  const { taskMemory } = await train({ memory: 1000 });
  expect((await train({ memory: 2000 })).taskMemory).toBe(taskMemory);
  expect((await train({ memory: 500 })).taskMemory).toBe(taskMemory / 2);
});
