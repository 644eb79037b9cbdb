import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkWritable, writeAtomically, writeTogether } from './index.js';

let folder: string;
beforeEach(() => (folder = fs.mkdtempSync(join(tmpdir(), 'noisy-'))));
afterEach(() => fs.rmSync(folder, { recursive: true }));

test('a failure leaves the old file and nothing else', async () => {
  const path = join(folder, 'model');
  await writeAtomically(path, ['old']);
  function* failing() {
    yield 'new';
    throw new Error('midway');
  }
  await expect(writeAtomically(path, failing())).rejects.toThrow('midway');
  expect(fs.readFileSync(path, 'utf8')).toBe('old');
  expect(fs.readdirSync(folder)).toEqual(['model']);
});

test('files that belong together are all replaced, or none', async () => {
  function* failing() {
    yield 'new';
    throw new Error('midway');
  }
  const [first, second] = [join(folder, 'first'), join(folder, 'second')];
  fs.writeFileSync(first, 'old');
  await expect(
    writeTogether([
      [first, ['new']],
      [second, failing()],
    ]),
  ).rejects.toThrow('midway');
  const made = join(folder, 'made');
  await expect(writeTogether([[join(made, 'file'), failing()]], made)).rejects.toThrow('midway');
  expect(fs.readFileSync(first, 'utf8')).toBe('old');
  expect(fs.readdirSync(folder)).toEqual(['first']);
});

test('replacing a file keeps its permissions and the links to it', async () => {
  const [path, link] = [join(folder, 'model'), join(folder, 'link')];
  fs.writeFileSync(path, 'old', { mode: 0o600 });
  fs.symlinkSync(path, link);
  await writeAtomically(link, ['ne', Buffer.from('w')]);
  expect(fs.readFileSync(path, 'utf8')).toBe('new');
  expect(fs.statSync(path).mode & 0o777).toBe(0o600);
  expect(fs.lstatSync(link).isSymbolicLink()).toBe(true);
});

test('an impossible destination is refused before any work', () => {
  expect(() => checkWritable(join(folder, 'missing', 'model'))).toThrow(/no such file or folder/);
  expect(() => checkWritable(folder)).toThrow(/it is a folder/);
  expect(() => checkWritable(join(folder, 'model'))).not.toThrow();
});
