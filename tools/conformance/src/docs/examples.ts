import assert from 'node:assert/strict';
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { REPOSITORY, scratch } from '../harness.js';
import { writeSamples } from '../samples.js';
import { readPages, type Block } from './pages.js';

/** Blocks in any other language are outputs, or need peers or other machines. */
const INTERPRETERS: Record<string, { command: string[]; file: string } | undefined> = {
  sh: { command: ['bash', '-euo', 'pipefail'], file: 'example.sh' },
  js: { command: [process.execPath], file: 'example.mjs' },
  python: { command: ['python3'], file: 'example.py' },
};

/** What sets up a checkout or installs a package is checked by `.ci/run` itself. */
const SETS_UP = /^npm /m;

/** A server runs beside the page's later examples, as it would in a second terminal. */
const SERVES = /^noisy serve /;

const PAGE_MILLISECONDS = 300_000;

function start({ language, code }: Block, folder: string): ChildProcessWithoutNullStreams {
  const interpreter = INTERPRETERS[language];
  assert.ok(interpreter);
  writeFileSync(join(folder, interpreter.file), SERVES.test(code) ? `exec ${code}` : code);
  const [program, ...options] = interpreter.command;
  const PATH = `${join(REPOSITORY, 'node_modules/.bin')}${delimiter}${process.env.PATH ?? ''}`;
  const child = spawn(program, [...options, interpreter.file], {
    cwd: folder,
    env: { ...process.env, PATH },
    timeout: PAGE_MILLISECONDS,
  });
  child.stdin.end();
  return child;
}

async function runInOrder(blocks: Block[]): Promise<void> {
  const folder = mkdtempSync(scratch('examples-'));
  writeSamples(folder);
  for (const name of ['node_modules', 'proto']) {
    symlinkSync(join(REPOSITORY, name), join(folder, name));
  }
  const stoppers: (() => Promise<unknown>)[] = [];
  try {
    for (const block of blocks) {
      const child = start(block, folder);
      let errors = '';
      child.stderr.setEncoding('utf8').on('data', (text: string) => (errors += text));
      const ended = once(child, 'close').then(([status]) => status as number | null);
      const listening = once(child.stdout, 'data').then(() => 'listening');
      stoppers.push(() => (child.kill(), ended));
      const serves = SERVES.test(block.code);
      const result = await (serves ? Promise.race([listening, ended]) : ended);
      assert.equal(result, serves ? 'listening' : 0, `${block.code}\n${errors}`);
    }
  } finally {
    for (const stop of stoppers) await stop();
  }
}

for (const { path, blocks } of readPages()) {
  const examples = blocks.filter(
    ({ language, code }) => language in INTERPRETERS && !SETS_UP.test(code),
  );
  if (examples.length > 0) void test(`the examples of ${path} run`, () => runInOrder(examples));
}
