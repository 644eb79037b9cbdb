import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { NOISY } from '@noisy-channel/launch';

export { NOISY };

export const REPOSITORY: string = fileURLToPath(new URL('../../../', import.meta.url));

const folder = mkdtempSync(join(tmpdir(), 'noisy-conformance-'));
process.on('exit', () => {
  rmSync(folder, { recursive: true });
});

/** The path of a file in NOISY_DATA. Missing data fails the check: none is ever skipped. */
export function data(...path: string[]): string {
  assert.ok(process.env.NOISY_DATA, 'Set NOISY_DATA to the folder that holds the data sets.');
  const file = resolve(process.env.NOISY_DATA, ...path);
  assert.ok(existsSync(file), `${file} is missing. Unpack its data set in NOISY_DATA.`);
  return file;
}

/** A path for a file that is removed when the checks end. */
export function scratch(name: string): string {
  return join(folder, name);
}

/** Runs the command, which must succeed, and gives what it printed. */
export function noisy(...args: string[]): string {
  return execFileSync(process.execPath, [NOISY, ...args], {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}

export function assertClose(
  actual: number,
  expected: number,
  tolerance: number,
  what: string,
): void {
  const message = `${what}: ${actual} is not within ${tolerance} of ${expected}`;
  assert.ok(Math.abs(actual - expected) <= tolerance, message);
}
