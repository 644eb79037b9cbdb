import { fromLines } from '@noisy-channel/corpus';
import { trainLanguageModel } from '@noisy-channel/lm';
import { SPECIAL_PHONES } from '../model/phones.js';
import { listEntries } from '../search/entries.js';
import type { Lexicon } from './lexicon.js';
import { Pronouncer } from './pronouncer.js';
import { readLexicon } from './read-lexicon.js';
import { countUsage, weighByUsage } from './usage.js';

const read = (...lines: string[]) => readLexicon(fromLines(lines, 'lexicon'));
const ways = (lexicon: Lexicon, word: string) =>
  lexicon.find(word).flatMap((id) => lexicon.spell(id).map(([, phones]) => phones));
const weights = (lexicon: Lexicon) => Array.from(lexicon.arrays.logProbabilities, Math.exp);

test("reads CMUdict's form", async () => {
  const lexicon = await read(
    ';;; notes',
    'READ  R IY1 D',
    '',
    'READ(1)\tR EH1 D # past\r',
    'READ(2) R IY2 D',
    '#SIGN S AY1 N',
  );
  expect(ways(lexicon, 'Read')).toEqual(['r iy d', 'r eh d']);
  expect(ways(lexicon, '#SIGN')).toEqual(['s ay n']);
  expect(lexicon.words.size).toBe(2);
});

test("reads Kaldi's forms, and keeps tones and phones that are digits", async () => {
  const weighted = await read('!SIL 1 sil', 'a 1.0 x', 'a 0.25 y');
  expect(ways(weighted, '!sil')).toEqual(['']);
  expect(weights(weighted)).toEqual([1, 1, expect.closeTo(0.25)]);
  const plain = await read('ma m a1', 'oeuf 9 f');
  expect([ways(plain, 'ma'), ways(plain, 'oeuf')]).toEqual([['m a1'], ['9 f']]);
});

test('an exact spelling wins over other letter cases', async () => {
  const lexicon = await read('US y u s', 'us a s');
  expect([ways(lexicon, 'us'), ways(lexicon, 'Us')]).toEqual([['a s'], ['y u s', 'a s']]);
});

test.each([
  [['a x', 'b'], /lexicon, line 2: "b" has no phones/],
  [['a 0.0 x'], /line 1: the probability/],
  [[''], /is empty/],
])('refuses %j', async (lines, cause) => {
  await expect(read(...lines)).rejects.toThrow(cause);
});

test('usage favours the pronunciations that were heard, and then the commoner homophone', async () => {
  const heard = ['A y', 'A y', 'A y', 'O z', 'O z', 'OH z'].map((text) => ({
    word: text.split(' ')[0],
    phones: [text.split(' ')[1]],
  }));
  const [unheard, usual, oh, o] = weights(
    weighByUsage(await read('a x', 'a y', 'oh z', 'o z'), countUsage(heard)),
  );
  expect([unheard, usual, oh]).toEqual([
    expect.closeTo(0.25),
    expect.closeTo(1),
    expect.closeTo(1),
  ]);
  expect(o).toBeGreaterThan(oh);
});

test('every word is recognisable or named in a warning, whatever its letter case', async () => {
  const lm = await trainLanguageModel(fromLines(['one Two two three odd']), { order: 2 });
  const pronouncer = new Pronouncer(await read('ONE X', 'TWO y', 'FOUR x y', 'ODD q'), [
    ...SPECIAL_PHONES,
    'x',
    'y',
  ]);
  const warnings: string[] = [];
  const entries = listEntries(lm, pronouncer, (warning) => warnings.push(warning)).slice(1);
  expect(entries.map(({ lmWord }) => lm.vocabulary.word(lmWord)).sort()).toEqual([
    '<unk>',
    'Two',
    'one',
    'two',
  ]);
  expect(warnings).toEqual([
    expect.stringMatching(/phones that the model lacks: q/),
    expect.stringMatching(/2 words .*(three, odd|odd, three)/),
  ]);
});
