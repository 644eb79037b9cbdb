import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { NOISY } from '@noisy-channel/launch';
import { sentences, toyWorkspace } from './testing/toy-models.js';

const { path, write, noisy } = toyWorkspace();

beforeAll(() => {
  noisy('mt', 'train', 'source', 'target', '--tokenized', '-o', 'toy.noisy');
  noisy('lm', 'train', 'source', '-o', 'words.noisy');
  write('many', sentences(60_000, 6, 5));
});

const COMMANDS = [
  ['mt', 'translate', path('toy.noisy'), path('many'), '--threads', '2'],
  ['order', 'run', path('words.noisy'), path('many'), '--threads', '2'],
  ['lm', 'score', path('words.noisy'), path('many')],
  ['corpus', 'tokenize', path('many')],
].map((args) => ({ name: args.slice(0, 2).join(' '), args: [NOISY, ...args] }));

async function endedBy(args: string[], end: (child: ReturnType<typeof spawn>) => void) {
  const child = spawn(process.execPath, args);
  child.stdout.once('readable', () => end(child));
  const [errors, [status, signal]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  child.stdout.destroy();
  return { errors, status, signal };
}

test.each(COMMANDS)('$name ends quietly when its reader has seen enough', async ({ args }) => {
  const ending = await endedBy(args, (child) => child.stdout?.destroy());
  expect(ending).toEqual({ errors: '', status: 0, signal: null });
});

test.each(COMMANDS)('$name ends quietly on Ctrl-C', async ({ args }) => {
  const ending = await endedBy(args, (child) => child.kill('SIGINT'));
  expect(ending).toEqual({ errors: '', status: null, signal: 'SIGINT' });
});

// Only Linux has a device that is always full.
const withFullDisk = existsSync('/dev/full') ? test : test.skip;

withFullDisk.each(COMMANDS)('$name says so when the disk is full', ({ args }) => {
  const stdio = ['ignore', openSync('/dev/full', 'w'), 'pipe'] as const;
  const { status, stderr } = spawnSync(process.execPath, args, { stdio: [...stdio] });
  expect(String(stderr)).toMatch(/^error: cannot write the output: .*no space left.*\n$/);
  expect(status).toBe(1);
});
