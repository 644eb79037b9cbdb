import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { noisy, REPOSITORY, scratch } from './harness.js';
import { writeSamples } from './samples.js';

const LIBRARIES = 'align asr corpus decode lm metrics order phrase rpc trainer'.split(' ');
const QUIETLY = ['--no-audit', '--no-fund', '--prefer-offline', '--loglevel', 'error'];

/** Without the variables by which `npm run` would point another npm back at the checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith('npm_')),
);

function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

let packed: string | undefined;

function tarballs(...names: string[]): string[] {
  if (packed === undefined) {
    mkdirSync((packed = scratch('tarballs')));
    run(REPOSITORY, 'npm', 'pack', '-w', 'packages', '-w', 'apps', '--pack-destination', packed);
  }
  const files = readdirSync(packed).map((file) => join(packed ?? '', file));
  return names.map(
    (name) => files.find((file) => file.includes(`/noisy-channel-${name}-`)) ?? name,
  );
}

/** A new project, outside the checkout, that has installed these packages. */
function projectWith(name: string, packages: string[]): string {
  const folder = scratch(name);
  writeSamples(folder);
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  run(folder, 'npm', 'install', ...QUIETLY, ...packages);
  return folder;
}

function installedIn(folder: string): string {
  return run(folder, 'npm', 'ls', '--all', '--parseable');
}

async function assertCommandWorks(folder: string): Promise<void> {
  const command = join(folder, 'node_modules/.bin/noisy');
  const corpus = ['train.de', 'train.en'].map((name) => join(folder, name));
  const training = ['mt', 'train', ...corpus, '--tokenized', '--threads', '2', '-o'];
  run(folder, command, ...training, 'de-en.noisy');
  noisy(...training, scratch('expected.noisy'));
  const expected = noisy('mt', 'translate', scratch('expected.noisy'), join(folder, 'test.de'));
  assert.equal(run(folder, command, 'mt', 'translate', 'de-en.noisy', 'test.de'), expected);
  assert.match(run(folder, command, 'inspect', 'de-en.noisy'), /translation-system/);
  assert.match(run(folder, command, 'asr', 'features', 'speech/yes.wav'), /^(\S+ ){38}\S+\n/);

  const serving = ['serve', 'de-en.noisy', '--port', '0', '--web', '0'];
  const server = spawn(command, serving, { cwd: folder, stdio: ['ignore', 'pipe', 'ignore'] });
  const closed = once(server, 'close');
  try {
    const printed = String(await Promise.race([once(server.stdout, 'data'), closed]));
    const [address, page] = Array.from(printed.matchAll(/: (.*)/g), ([, place]) => place);
    const remotely = ['mt', 'translate', 'de-en', 'test.de', '--server', address];
    assert.equal(run(folder, command, ...remotely), expected);
    assert.equal((await fetch(`${page}/main.js`)).status, 200);
  } finally {
    server.kill();
    await closed;
  }
}

/** Compiles a program against the libraries' types, one misuse included, and runs it. */
function assertLibrariesWork(folder: string, prefix: string, names: string[]): void {
  const program = [
    ...names.map((name) => `export * as ${name} from '${prefix}/${name}';`),
    `import { perplexity, trainLanguageModel } from '${prefix}/lm';`,
    "const model = await trainLanguageModel('train.en', { order: 3 });",
    "console.log((await perplexity(model, 'test.en')).tokens);",
    '// @ts-expect-error',
    "() => trainLanguageModel('train.en', { order: 'three' });",
  ];
  writeFileSync(join(folder, 'program.ts'), program.join('\n'));
  const nodeTypes = ['--typeRoots', join(REPOSITORY, 'node_modules/@types'), '--types', 'node'];
  const settings = ['--strict', '--module', 'nodenext', '--target', 'es2023', ...nodeTypes];
  run(folder, join(REPOSITORY, 'node_modules/.bin/tsc'), ...settings, 'program.ts');
  const tokens = readFileSync(join(folder, 'test.en'), 'utf8').match(/\S+|\n/g)?.length;
  assert.equal(Number(run(folder, process.execPath, 'program.js')), tokens);
}

void test('lm installs and works without gRPC or Temporal', () => {
  const folder = projectWith('lm alone', tarballs('core', 'schema', 'corpus', 'lm'));
  assert.doesNotMatch(installedIn(folder), /grpc|temporal/);
  assertLibrariesWork(folder, '@noisy-channel', ['lm']);
});

void test('the client installs without the algorithms', () => {
  const folder = projectWith('client alone', tarballs('core', 'rpc'));
  assert.deepEqual(readdirSync(join(folder, 'node_modules/@noisy-channel')), ['core', 'rpc']);
  run(folder, process.execPath, '--import', '@noisy-channel/rpc', '--eval', '');
});

void test('the tarballs work outside the checkout, and say what a cluster needs', async () => {
  const folder = projectWith('all', tarballs(...LIBRARIES, 'core', 'schema', 'decoder', 'cli'));
  assert.doesNotMatch(installedIn(folder), /temporal/);
  await assertCommandWorks(folder);
  assertLibrariesWork(folder, '@noisy-channel', LIBRARIES);
  const training = ['lm', 'train', 'train.en', '-o', 'english.noisy', '--trial-cluster', '1'];
  assert.throws(
    () => run(folder, 'node_modules/.bin/noisy', ...training),
    /npm install @noisy-channel\/cluster/,
  );
});

void test('the last commit works when installed from its git URL', async () => {
  const folder = projectWith('from git', [`git+${pathToFileURL(REPOSITORY).href}`]);
  await assertCommandWorks(folder);
  assertLibrariesWork(folder, 'noisy-channel', LIBRARIES);
});
