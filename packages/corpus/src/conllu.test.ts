import { looksLikeConllu, readConllu, ROOT } from './conllu.js';
import type { TextSource } from './text-source.js';

const row = (id: string | number, form: string, head: string | number = '_') =>
  [id, form, '_', 'X', '_', '_', head, 'dep', '_', '_'].join('\t');
const source = (text: string): TextSource => ({ name: 'a.txt', open: () => [Buffer.from(text)] });
const read = async (text: string) =>
  (await readConllu(source(text))).map((words) => words.map(({ form, head }) => [form, head]));

const CLEAN = [
  '# sent_id = 1',
  row('1-2', "don't"),
  row(1, 'do', 3),
  row(2, "n't", 3),
  row(3, 'go', 0),
  row('3.1', 'elided'),
  row(4, '#', 3),
  '',
  '# a sentence without a tree',
  row('0.1', 'elided'),
  row(1, '_'),
  '',
  '',
].join('\n');

test.each([
  ['a clean file', CLEAN],
  ['CRLF and a byte order mark', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['no last newline', CLEAN.trimEnd()],
  ['spaces for tabs', CLEAN.replaceAll('\t', '   ')],
  ['trailing white space and more blank lines', `\n${CLEAN.replaceAll('\n\n', '\t\n \t\n\n')}`],
])('reads the words alone from %s', async (_, text) => {
  expect(await read(text)).toEqual([
    [
      ['do', 2],
      ["n't", 2],
      ['go', ROOT],
      ['#', 2],
    ],
    [['_', undefined]],
  ]);
  expect(looksLikeConllu('a.txt', text.split('\n'))).toBe(true);
});

test('keeps each column, and spaces within a form', async () => {
  const text = '1\t10 000\tten\tNUM\tCD\tNumType=Card\t0\troot\t0:root\tCat=N';
  expect((await readConllu(source(text)))[0]).toEqual([
    {
      form: '10 000',
      lemma: 'ten',
      upos: 'NUM',
      xpos: 'CD',
      features: 'NumType=Card',
      head: ROOT,
      relation: 'root',
      misc: 'Cat=N',
      line: 1,
    },
  ]);
});

test.each([
  [[row(1, 'a', 0), '2\tb\t_'], /line 2: .*10 tab-separated columns.*has 3/],
  [[row(1, '', 0)], /line 1: FORM is empty/],
  [[row(1, 'a', 0), row(3, 'b', 1)], /line 2: the ID is "3" where word 2/],
  [[row(1, 'a', 0), row(1, 'b', 0)], /line 2: .*blank line between/],
  [[row(1, 'a', 0), row('4.1', 'b')], /line 2: the ID is "4.1"/],
  [[row('1-3', 'ab'), row(1, 'a', 0), row(2, 'b', 1)], /line 1: the multiword token ends/],
  [[row(1, 'a', 'x')], /line 1: HEAD is "x"/],
  [[row(1, 'a', 0), row(2, 'b', 7)], /line 2: HEAD is 7/],
  [[row(1, 'a', 0), row(2, 'b')], /line 2: HEAD is _/],
  [[row(1, 'a', 0), row(2, 'b', 3), row(3, 'c', 2)], /line 2: the heads of word 2 lead back/],
  [[row(1, 'a', 1)], /line 1: the heads of word 1 lead back/],
])('refuses malformed rows with their line: %j', async (lines, message) => {
  await expect(read(lines.join('\n'))).rejects.toThrow(message);
});

test('tells CoNLL-U from plain text', () => {
  expect(looksLikeConllu('a', [row(1, 'a', 0)])).toBe(true);
  expect(looksLikeConllu('a.CONLLU.gz', ['anything'])).toBe(true);
  expect(looksLikeConllu('a', ['# 1 fan', '1 man and 2 dogs walk down a long road'])).toBe(false);
});
