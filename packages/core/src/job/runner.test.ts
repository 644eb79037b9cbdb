import { NoisyError, onDemand, Runner, Store, type Job, type Progress } from '../index.js';
import { inlineExecutor, type Executor } from './task.js';

/** Finishes tasks out of turn, as threads would. */
const scrambling: Executor = {
  ...inlineExecutor,
  slots: 3,
  async execute(job, task, siblings) {
    const index = task.step === 'map' ? task.index : task.partition;
    await new Promise((resolve) => setTimeout(resolve, (7 - index) % 4));
    return inlineExecutor.execute(job, task, siblings);
  },
};

const RUNNERS = {
  'in memory': () => new Runner(),
  'spilling everything': () => new Runner({ memory: 0 }),
  'out of turn': () => new Runner({ executor: scrambling, memory: 100 }),
};

const SHARDS = [[1, 2, 3], [4, 6], [], [5, 8, 9]].map((values) =>
  onDemand(() => Int32Array.from(values)),
);

const byRemainder: Job<{
  shard: Int32Array;
  parameters: number;
  statistics: Int32Array;
  total: Int32Array;
}> = {
  name: 'test/remainders',
  label: () => 'grouping',
  partitions: (divisor) => divisor,
  map: (shard, divisor) => ({
    statistics: Array.from({ length: divisor }, (_, remainder) => {
      const members = shard.filter((value) => value % divisor === remainder);
      return members.length > 0 ? members : undefined;
    }),
  }),
  reduce() {
    const members: number[] = [];
    return { add: (part) => members.push(...part), finish: () => Int32Array.from(members) };
  },
};

/** Doubles every value in each of three rounds, and records the rounds' sums. */
const doubling: Job<{
  shard: Int32Array;
  parameters: number[];
  statistics: number;
  total: number;
  state: Int32Array;
  cache: { builtInRound: number };
  output: { values: Int32Array; builtInRound: number | undefined };
}> = {
  name: 'test/doubling',
  label: (sums) => `round ${sums.length + 1}`,
  map(shard, sums, { state = shard, cache }) {
    const values = state.map((value) => 2 * value);
    return {
      statistics: [values.reduce((sum, value) => sum + value, 0)],
      state: values,
      cache: cache ? undefined : { builtInRound: sums.length },
      output: { values, builtInRound: cache?.builtInRound },
    };
  },
  reduce() {
    let total = 0;
    return { add: (sum) => (total += sum), finish: () => total };
  },
  update: (sums, [total]) => ({ parameters: [...sums, total.load()], done: sums.length === 2 }),
};

describe.each(Object.entries(RUNNERS))('a runner %s', (_, create) => {
  let runner: Runner;
  beforeEach(() => (runner = create()));
  afterEach(() => runner.close());

  test('reduces each partition in the order of the shards', async () => {
    const { totals } = await runner.run(byRemainder, SHARDS, 3);
    expect(totals.map((total) => [...total.load()])).toEqual([
      [3, 6, 9],
      [1, 4],
      [2, 5, 8],
    ]);
  });

  test('carries state and cache between rounds', async () => {
    const { parameters, outputs } = await runner.run(doubling, SHARDS, []);
    expect(parameters).toEqual([76, 152, 304]);
    const values = outputs.map((output) => [...output.load().values]);
    expect(values).toEqual([[8, 16, 24], [32, 48], [], [40, 64, 72]]);
    expect(outputs.map((output) => output.load().builtInRound)).toEqual([0, 0, 0, 0]);
  });

  test("passes on a task's failure", async () => {
    const map = () => {
      throw new NoisyError('bad-input', 'line 3 is wrong');
    };
    await expect(runner.run({ ...doubling, map }, SHARDS, [])).rejects.toThrow('line 3 is wrong');
  });
});

test('progress counts map and reduce tasks', async () => {
  const seen: Progress[] = [];
  await new Runner({ onProgress: (progress) => seen.push(progress) }).run(byRemainder, SHARDS, 2);
  expect(seen).toEqual(
    [0, 1, 2, 3, 4, 5, 6].map((done) => ({ label: 'grouping', done, total: 6 })),
  );
});

test('the store spills past its budget, and has room again after a release', () => {
  const store = new Store(20);
  const value = { name: 'x', arrays: [Float64Array.of(0.5, -2)], none: null };
  const [held, spilled] = [store.put(value), store.put(value)];
  expect(held.load().arrays[0]).toBe(value.arrays[0]);
  expect(spilled.load().arrays[0]).not.toBe(value.arrays[0]);
  expect(spilled.load()).toEqual(value);
  held.release();
  expect(() => held.load()).toThrow(/after its release/);
  expect(store.put(value).load().arrays[0]).toBe(value.arrays[0]);
  store.close();
});
