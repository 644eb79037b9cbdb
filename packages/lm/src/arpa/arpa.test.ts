import { fuzz } from '@noisy-channel/core/testing/fuzz';
import fc from 'fast-check';
import { compactLanguageModel } from '../compact/compact.js';
import { arpaText } from '../files.js';
import { scoreSentence, scoreWords } from '../query/score-words.js';
import { stateOf, train, zipfText } from '../testing/texts.js';
import type { LanguageModel } from '../model/language-model.js';
import { readArpa } from './read-arpa.js';

const CLEAN = `\\data\\
ngram 1=5
ngram 2=3
ngram 3=1

\\1-grams:
-2\t<unk>
-99\t<s>\t-0.5
-1\t</s>
-0.25\ta\t-0.125
-0.75\tb

\\2-grams:
-0.3\t<s> a\t-0.2
-0.4\ta b
-0.6\tb </s>

\\3-grams:
-0.1\t<s> a b

\\end\\
`;

function read(text: string, chunkBytes = 2 ** 20) {
  const bytes = Buffer.from(text);
  function* open() {
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  return readArpa({ name: 'm.arpa', open });
}

const write = (model: LanguageModel) =>
  [...arpaText(model)].map((chunk) => Buffer.from(chunk).toString()).join('');

test('scores back off as the format says', async () => {
  const scores = scoreWords(await read(CLEAN), 'a a b c');
  expect(scores.map(({ logProbability }) => Number(logProbability.toFixed(5)))).toEqual([
    -0.3, -0.575, -0.4, -2, -1,
  ]);
  expect(scores.map(({ matchedLength }) => matchedLength)).toEqual([2, 1, 2, 1, 1]);
});

test.each<[string, (text: string) => string]>([
  ['text before the data', (text) => `made by hand\n\\note\n\n${text}more`],
  ['spaces', (text) => text.replaceAll('\t', '  ').replaceAll('\n', ' \n ')],
  ['tabs', (text) => text.replaceAll(' ', '\t')],
  ['CRLF, a BOM and no last newline', (text) => `\ufeff${text.trim().replaceAll('\n', '\r\n')}`],
  ['blank lines', (text) => text.replaceAll('\n', '\n\n')],
  ['no blank lines', (text) => text.replaceAll('\n\n', '\n')],
  ['padded counts', (text) => text.replace(/ngram (\d)=/g, 'ngram  $1 =   ')],
  ['capitals', (text) => text.replace(/<.*?>|\\.*|ngram/g, (word) => word.toUpperCase())],
  ['zero back-offs', (text) => text.replace(/b\n/g, 'b\t0.0000\n')],
  [
    'other spellings of numbers',
    (text) =>
      text
        .replace('-0.25', '-2.5E-01')
        .replace('-0.75', '-.75')
        .replace('-0.3', '-0.30000000000000004')
        .replace('-99', '-inf')
        .replace('-1\t', '-1.\t'),
  ],
])('reads a file with %s', async (_, change) => {
  const expected = write(await read(CLEAN));
  expect(write(await read(change(CLEAN)))).toBe(expected);
  expect(write(await read(change(CLEAN), 7))).toBe(expected);
});

test('a file without <unk> gives unknown words -100', async () => {
  const model = await read(CLEAN.replace('-2\t<unk>\n', '').replace('1=5', '1=4'));
  expect(scoreSentence(model, 'c')).toBeCloseTo(-101.5);
});

test.each<[string, string, RegExp]>([
  ['2=3', '2=4', /line 18: the 2-grams end here after 3, but line 3 announces 4/],
  ['2=3', '2=99999999999', /line 3: .* more than the limit/],
  ['ngram 2=3', 'ngram two', /line 3: expected "ngram 2=COUNT"/],
  ['\\end\\\n', '', /line 20: the file is cut short/],
  [' b\n\n\\end\\\n', '', /line 19: too few words/],
  ['-0.4', 'oops', /line 15: "oops" is not a number/],
  ['-0.125', 'nan', /line 10: "nan" is not a number/],
  ['-0.125', '-0,125', /line 10: "-0,125" is not a number/],
  ['-0.125', '-0.125 1', /line 10: too many fields/],
  ['-0.4', '0.4', /line 15: "0.4" is above 0/],
  ['a b\n-0.6', 'a z\n-0.6', /line 15: "z" is not among the 1-grams/],
  ['b </s>', 'a b', /line 13: .* lists "a b" twice/],
  ['-0.75\tb', '-0.75\ta', /line 6: .* lists "a" twice/],
  ['\\2-grams', '\\3-grams', /line 13: .*\\2-grams: belongs here/],
  ['\\data\\', 'data', /has no \\data\\ line/],
])('refuses %j changed to %j', (from, to, message) =>
  expect(read(CLEAN.replace(from, to))).rejects.toThrow(message),
);

test('any set of n-grams scores as plain back-off does, also when compact or written again', () => {
  const words = ['a', 'b', 'a-word-of-more-than-twelve-bytes', 'a-word-of-more-than-twelve-bytez'];
  const ngram = (minLength: number, maxLength: number) =>
    fc.array(fc.constantFrom(...words), { minLength, maxLength });
  const value = (min: number, max: number) =>
    fc.integer({ min, max }).map((eighths) => eighths / 8);
  const entries = fc.array(
    fc.tuple(
      ngram(1, 4).map((some) => some.join(' ')),
      fc.tuple(value(-100, -20), value(-4, 2)),
    ),
    { size: 'medium' },
  );
  return fc.assert(
    fc.asyncProperty(
      entries,
      fc.array(ngram(1, 6), { minLength: 20, maxLength: 20 }),
      async (given, queries) => {
        const table = new Map<string, number[]>([
          ...words.map((word): [string, number[]] => [word, [-3, 0]]),
          ...given,
        ]);
        const sections = [1, 2, 3, 4].map((length) =>
          [...table]
            .filter(([key]) => key.split(' ').length === length)
            .map(([key, [own, backoff]]) => `${own} ${key} ${backoff}\n`),
        );
        const header = sections
          .map((lines, depth) => `ngram ${depth + 1}=${lines.length}\n`)
          .join('');
        const body = sections
          .map((lines, depth) => `\\${depth + 1}-grams:\n${lines.join('')}`)
          .join('');
        const expected = (some: string[]): number =>
          table.get(some.join(' '))?.[0] ??
          (table.get(some.slice(0, -1).join(' '))?.[1] ?? 0) + expected(some.slice(1));
        const model = await read(`\\data\\\n${header}${body}\\end\\\n`);
        const compact = compactLanguageModel(model);
        for (const form of [model, compact, await read(write(model)), await read(write(compact))]) {
          const scores = queries.map((query) =>
            form.score(stateOf(form, query.slice(0, -1)), form.idOf(query[query.length - 1])),
          );
          expect(scores).toEqual(queries.map((query) => expected(query.slice(-4))));
        }
      },
    ),
    { numRuns: 40 },
  );
});

test.each([1, 4])('a model of order %i survives the trip through ARPA', async (order) => {
  const model = await train(zipfText(1500, 2000), { order, characters: order === 1 });
  const back = await read(write(model), 10_000);
  expect([back.ngramCounts, back.characters]).toEqual([model.ngramCounts, model.characters]);
  expect(write(back)).toBe(write(model));
  for (const line of zipfText(20, 2000, 2))
    expect(scoreSentence(back, line)).toBeCloseTo(scoreSentence(model, line), 5);
});

test('a damaged file is refused, or gives a model that scores every sentence', () =>
  fuzz(CLEAN, async (bytes) => {
    const model = await readArpa({ name: 'm.arpa', open: () => [bytes] });
    for (const sentence of ['', 'a b', 'b a z a'])
      expect(scoreSentence(model, sentence)).not.toBeNaN();
  }));
