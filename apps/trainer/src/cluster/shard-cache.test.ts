import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { contentHash } from '@noisy-channel/core';
import { ShardCache } from './shard-cache.js';

const LIMIT = 100_000;
const shard = (seed: number) => new Uint8Array(20_000).fill(seed);

let folder: string;
beforeEach(() => (folder = fs.mkdtempSync(join(tmpdir(), 'noisy-cache-'))));
afterEach(() => fs.rmSync(folder, { recursive: true }));

test("it stays within its limit, drops the longest unused, and leaves others' files alone", () => {
  fs.writeFileSync(join(folder, 'notes.txt'), '');
  const cache = new ShardCache(folder, LIMIT);
  for (let seed = 0; seed < 12; seed++) {
    cache.put(contentHash(shard(seed)), shard(seed));
    fs.utimesSync(join(folder, contentHash(shard(seed))), seed, seed);
    expect(cache.get(contentHash(shard(0)))).toEqual({ value: shard(0) });
    const sizes = fs.readdirSync(folder).map((name) => fs.statSync(join(folder, name)).size);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(LIMIT);
  }
  const kept = [1, 10, 11].map((seed) => cache.get(contentHash(shard(seed))) !== undefined);
  expect(kept).toEqual([false, true, true]);
  expect(fs.readdirSync(folder)).toContain('notes.txt');
});

test('a damaged file is not found, and a name that is no hash is refused', () => {
  const cache = new ShardCache(folder, LIMIT);
  const hash = contentHash(shard(1));
  cache.put(hash, shard(1));
  fs.truncateSync(join(folder, hash), 10_000);
  expect(cache.get(hash)).toBeUndefined();
  expect(() => cache.put(`../${hash}`, shard(1))).toThrow(/SHA-256/);
});
