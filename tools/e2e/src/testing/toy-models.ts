import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '@noisy-channel/core';
import { NOISY } from '@noisy-channel/launch';

/** Random sentences over 40 words. */
export function sentences(count: number, length: number, seed: number) {
  const random = new Random(seed);
  return Array.from({ length: count }, () =>
    Array.from({ length }, () => `s${random.below(40)}`).join(' '),
  );
}

/** A scratch folder with a parallel corpus in which `s7` translates as `t7` or as `u7`. */
export function toyWorkspace() {
  const folder = mkdtempSync(join(tmpdir(), 'noisy-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const path = (name: string) => join(folder, name);
  const write = (name: string, lines: string[]) => {
    writeFileSync(path(name), lines.map((line) => `${line}\n`).join(''));
    return path(name);
  };
  const random = new Random(1);
  const source = sentences(300, 6, 2);
  write('source', source);
  write(
    'target',
    source.map((line) => line.replace(/s/g, () => 'tu'[random.below(2)])),
  );
  return {
    path,
    write,
    noisy: (...args: string[]) =>
      execFileSync(process.execPath, [NOISY, ...args], {
        cwd: folder,
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    attempt: (...args: string[]) =>
      spawnSync(process.execPath, [NOISY, ...args], { cwd: folder, encoding: 'utf8' }),
  };
}

/** A request that no machine finishes while a test runs. */
export const ENDLESS = {
  text: sentences(1, 10_000, 3)[0],
  search: 'astar',
  beam: 1000,
  nbest: 1000,
};

/** Waits for something that is bound to happen. */
export async function until(isDone: () => boolean | Promise<boolean>) {
  while (!(await isDone())) await new Promise((resolve) => setTimeout(resolve, 20));
}
