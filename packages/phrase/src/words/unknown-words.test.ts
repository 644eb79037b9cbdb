import { SEARCHES } from '../search/settings.js';
import { Translator } from '../search/translator.js';
import { wordSystem } from '../system/testing/word-system.js';

const inflected = { grün: 'green', blau: 'blue', klein: 'small' };
const ENTRIES: [string, string][] = [
  ...Object.entries(inflected).flatMap(([stem, word]): [string, string][] => [
    [stem, word],
    [`${stem}en`, word],
  ]),
  ['groß', 'big'],
  ['Garten', 'garden'],
  ['Schlauch', 'hose'],
  ['Wagen', 'cart'],
  ['mit', 'with'],
  ['ein', 'gartenwagen'],
];

const translate = (
  word: string,
  entries = ENTRIES,
  search = SEARCHES[0] as (typeof SEARCHES)[number],
) =>
  new Translator(wordSystem(entries, { guessesWords: true }))
    .translate([word], { search })[0]
    .words.join(' ');

test.each([
  ['an ending that other words show', 'großen', 'big'],
  ['an ending that none shows', 'großer', 'großer'],
  ['a compound', 'Gartenschlauchwagen', 'garden hose cart'],
  ['a compound with a changed part', 'Großenwagen', 'big cart'],
  ['a hyphenated word', 'grün-blau', 'green blue'],
  ['a compound with an unknown part', 'Gartenzwerg', 'Gartenzwerg'],
  ['a function word inside', 'Mitwagen', 'Mitwagen'],
  ['a word of the target language', 'gartenwagen', 'gartenwagen'],
  ['a word with a digit', 'Garten2', 'Garten2'],
])('%s: %s becomes %s', (_, word, expected) => {
  for (const search of SEARCHES) expect(translate(word, ENTRIES, search)).toBe(expected);
});

test('capitalised words are left alone in a language where they are names', () => {
  const names = ['Anna', 'Otto', 'Ulm'].map((name): [string, string] => [name, name]);
  expect(translate('Gartenschlauch', [...ENTRIES, ...names])).toBe('Gartenschlauch');
  expect(translate('gartenschlauch', [...ENTRIES, ...names])).toBe('garden hose');
});
