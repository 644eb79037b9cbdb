import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expectRefusal, NOISY, workspace } from './testing/noisy.js';

const { folder, write, noisy } = workspace();
const text = write('text', 'a b c\nb c\n');
const ALIGN = ['align', 'train', text, text, '--threads', '1', '--checkpoints', 'saved'];

test('success removes its own checkpoints and abandoned ones, and nothing else', () => {
  const [abandoned, recent, foreign] = [
    `training-${'0'.repeat(16)}`,
    `training-${'1'.repeat(16)}`,
    'notes',
  ];
  for (const name of [abandoned, recent, foreign])
    mkdirSync(join(folder, 'saved', name), { recursive: true });
  for (const name of [abandoned, foreign]) utimesSync(join(folder, 'saved', name), 0, 0);
  expect(noisy([...ALIGN, '--checkpoint-every', '0'])).toMatchObject({ status: 0, stderr: '' });
  expect(readdirSync(join(folder, 'saved')).sort()).toEqual([foreign, recent]);
});

test.each([
  [['--cluster', '0.0.0.0:0'], /needs TLS .* and a token .*--insecure/],
  [['--cluster', 'somewhere'], /HOST:PORT/],
  [['--cluster', '0', '--tls-cert', text], /--tls-cert and --tls-key go together/],
  [['--temporal', '7233'], /Give --cluster too/],
])('training with %j is refused', (options, cause) => {
  expectRefusal(noisy([...ALIGN, ...options]), cause);
});

test('without the temporal command, a cluster says what to install', () => {
  const options = { cwd: folder, env: { PATH: folder }, encoding: 'utf8' } as const;
  const { status, stderr } = spawnSync(
    process.execPath,
    [NOISY, ...ALIGN, '--cluster', '0'],
    options,
  );
  expect(stderr).toMatch(/error: a cluster needs the `temporal` command on PATH\. Install it with/);
  expect(status).toBe(2);
});
