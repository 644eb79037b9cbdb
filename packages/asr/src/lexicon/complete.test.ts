import { Random } from '@noisy-channel/core';
import { completeLexicon } from './complete.js';
import { spellOut } from './letters.js';
import { Lexicon } from './lexicon.js';

/** A made-up spelling, with a digraph, a letter of two sounds, a soft c and a silent final e. */
function say(word: string): string[] {
  const sounds = word
    .replace(/e$/, '')
    .replace(/sh/g, '#')
    .replace(/c(?=i)/g, 's')
    .replace(/c/g, 'k')
    .replace(/x/g, 'ks');
  return Array.from(sounds, (sound) => `/${sound}:`);
}

function madeUpWords(count: number): string[] {
  const random = new Random(1);
  const pick = (choices: string) => choices.split(' ')[random.below(choices.split(' ').length)];
  const syllable = () => pick('b c sh x s t m r') + pick('a i o u');
  const words = new Set<string>();
  while (words.size < count) words.add(syllable() + syllable() + syllable() + pick('t te sh me'));
  return [...words];
}

const lexiconOf = (words: string[]) =>
  Lexicon.of(words.map((word) => ({ word, phones: say(word) })));
const soundsIn = (lexicon: Lexicon) =>
  new Map(Array.from(lexicon, ({ word, phones }) => [word, phones.join(' ')]));

test("new words are said by the rules of a lexicon's spelling", async () => {
  const words = madeUpWords(1600);
  const [known, fresh] = [words.slice(0, 1500), words.slice(1500)];
  const others = ['<unk>', '[noise]', '?!', 'ñandú'];
  const sounds = soundsIn(await completeLexicon(lexiconOf(known), [...words, ...others]));
  expect(known.every((word) => sounds.get(word) === say(word).join(' '))).toBe(true);
  expect(fresh.filter((word) => sounds.get(word) === say(word).join(' ')).length).toBeGreaterThan(
    95,
  );
  expect(others.filter((word) => sounds.has(word))).toEqual([]);
});

test('a small lexicon is left as it is', async () => {
  const lexicon = lexiconOf(madeUpWords(50));
  expect(await completeLexicon(lexicon, ['batimosh'])).toBe(lexicon);
});

test('a lexicon of letters spells new words out', async () => {
  const sounds = soundsIn(
    await completeLexicon(Lexicon.of(spellOut(['yes'])), ["Don't", '한', '<s>']),
  );
  expect([...sounds.values()]).toEqual(['y e s', 'd o n t', '\u1112 \u1161 \u11ab']);
});
