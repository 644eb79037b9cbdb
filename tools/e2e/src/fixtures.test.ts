// Files that released versions wrote, from made-up text and sound. They are never rewritten: a new
// format version adds a folder, and every older one must still give these results.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { NOISY } from '@noisy-channel/launch';
import { loadPhraseModel } from '@noisy-channel/phrase';

const FIXTURES = join(__dirname, '../fixtures');

describe.each(readdirSync(FIXTURES))('model files of %s', (version) => {
  const cwd = join(FIXTURES, version);
  const noisy = (command: string, input = '') =>
    execFileSync(process.execPath, [NOISY, ...command.split(' ')], {
      cwd,
      input,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trimEnd();

  test.each([
    ['lm score lm.noisy', 'a small dog sees the bird .', '-4.118068'],
    ['lm score compact-lm.noisy', 'a small dog sees the bird .', '-4.118068'],
    [
      'align apply aligner.noisy -',
      'ein alter fisch sieht den ball . ||| a old fish sees the ball .',
      '0-0 1-1 2-2 3-3 4-4 5-5 6-6',
    ],
    ['mt translate system.noisy', 'Ein roter Fisch sucht den Hund.', 'A red fish seeks the dog.'],
    ['order run order.noisy', 'the . sees dog a dog', 'a dog sees the dog .'],
    ['asr transcribe speech.noisy clip.wav', '', 'clip ski ask us kua ai ski us'],
  ])('%s', (command, input, expected) => {
    expect(noisy(command, input)).toBe(expected);
  });

  test('the phrase table has its words', () => {
    const model = loadPhraseModel(join(cwd, 'phrases.noisy'));
    expect(model.sourceVocabulary.idOf('hund')).toBeGreaterThanOrEqual(0);
    expect(model.table.entryCount).toBeGreaterThan(50);
  });

  test('every file is whole', () => {
    for (const name of readdirSync(cwd).filter((file) => file.endsWith('.noisy')))
      expect(noisy(`inspect ${name}`)).toContain(`format version: ${version.slice(1)}`);
  });
});
