import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromOutcome } from '@noisy-channel/core';
import { DecoderPool } from './pool.js';

const ARPA = '\\data\\\nngram 1=3\n\n\\1-grams:\n-99 <s>\n-0.25 </s>\n-0.5 a\n\n\\end\\\n';

test('a lost worker fails only its own request, and is replaced', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'noisy-'));
  writeFileSync(join(folder, 'tiny.arpa'), ARPA);
  const pool = new DecoderPool(1);
  try {
    const model = await pool.load(join(folder, 'tiny.arpa'));
    const score = (count: number) => {
      const requests = Array(count).fill({ model: '', text: 'a '.repeat(count) });
      return pool.answer({ model, method: 'Score', requests });
    };
    const before = await score(1);

    const [doomed, waiting] = [score(5000), score(1)];
    void pool['piscina'].threads[0].terminate();
    await expect(doomed).rejects.toThrow(/worker exited/);

    const after = await waiting;
    expect(fromOutcome(after.outcomes[0]).score).toBeCloseTo(-0.75);
    expect(after.thread).not.toBe(before.thread);
  } finally {
    await pool.close();
    rmSync(folder, { recursive: true });
  }
});
