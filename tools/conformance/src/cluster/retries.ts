import assert from 'node:assert/strict';
import type { TestContext } from 'node:test';
import { Scheduler } from '@noisy-channel/cluster';
import { NoisyError } from '@noisy-channel/core';
import { scratch } from '../harness.js';

export async function checkRetries(check: TestContext): Promise<void> {
  const scheduler = await Scheduler.start({
    folder: scratch('scheduler'),
    onStatus: () => undefined,
  });
  const node = new AbortController();
  check.after(() => {
    node.abort();
    return scheduler.close();
  });
  const attempts: Record<string, number> = { mishap: 0, 'bad input': 0 };
  const refusal = { code: 'bad-input', message: 'a.txt, line 3: no words' } as const;
  scheduler.addSlots({
    name: 'node',
    count: 1,
    signal: node.signal,
    perform({ round }) {
      attempts[round]++;
      if (round === 'bad input') throw new NoisyError(refusal.code, refusal.message);
      return attempts[round] < 3 ? Promise.reject(new Error('lost')) : Promise.resolve();
    },
  });
  await scheduler.runRound('mishap', [[0, 1]]);
  await assert.rejects(scheduler.runRound('bad input', [[0, 1]]), refusal);
  assert.deepEqual(attempts, { mishap: 3, 'bad input': 1 });
}
