import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const NOISY = join(__dirname, '../../bin/noisy.js');

/** A folder for one test file, in which the built command runs. */
export function workspace() {
  const folder = mkdtempSync(join(tmpdir(), 'noisy tëst-'));
  afterAll(() => {
    rmSync(folder, { recursive: true });
  });
  return {
    folder,
    write(name: string, content: string | Uint8Array) {
      writeFileSync(join(folder, name), content);
      return name;
    },
    read: (name: string) => readFileSync(join(folder, name)),
    noisy(args: string[], input: string | Uint8Array = '') {
      const options = { cwd: folder, input, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
      const { status, stdout, stderr } = spawnSync(process.execPath, [NOISY, ...args], options);
      return { status, stdout, stderr };
    },
  };
}

/** Bad input must give exit status 2 and one line that names the cause. */
export function expectRefusal(result: { status: number | null; stderr: string }, cause: RegExp) {
  expect(result.stderr).toMatch(cause);
  expect(result.stderr.trimEnd().split('\n')).toHaveLength(1);
  expect(result.status).toBe(2);
}
