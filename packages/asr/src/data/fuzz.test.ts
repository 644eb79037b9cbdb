import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fuzz } from '@noisy-channel/core/testing/fuzz';
import { readLexicon } from '../lexicon/read-lexicon.js';
import { readUtterances } from './read-utterances.js';

test('a damaged lexicon is refused, or gives only possible pronunciations', () =>
  fuzz(
    ';;; notes\nREAD  R IY1 D\nREAD(2)  R EH1 D\nyes 0.5 Y EH S # said often\n',
    async (bytes) => {
      for (const { word, probability } of await readLexicon({
        name: 'lexicon',
        open: () => [bytes],
      })) {
        expect(word).toMatch(/^\S+$/);
        expect(probability).toBeLessThanOrEqual(1);
      }
    },
  ));

const folder = mkdtempSync(join(tmpdir(), 'noisy-data-'));
afterAll(() => rmSync(folder, { recursive: true }));

const TABLES = {
  'wav.scp': 'talk talk.wav\n',
  segments: 'one talk 0 1.5\ntwo talk 1.5 -1\n',
  text: 'two GOOD BYE\none HELLO\n',
  utt2spk: 'one first\ntwo second\n',
};

test.each(Object.entries(TABLES))(
  'a damaged %s is refused, or gives sound utterances',
  (name, whole) => {
    for (const [file, text] of Object.entries({ ...TABLES, 'talk.wav': '' }))
      writeFileSync(join(folder, file), text);
    return fuzz(whole, async (bytes) => {
      writeFileSync(join(folder, name), bytes);
      const utterances = await readUtterances(folder, { withText: true });
      expect(new Set(utterances.map(({ id }) => id)).size).toBe(utterances.length);
      for (const { segment } of utterances)
        expect(segment?.end).toBeGreaterThanOrEqual(segment?.start ?? NaN);
    });
  },
);
