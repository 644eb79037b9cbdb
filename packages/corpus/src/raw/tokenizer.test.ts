import fc from 'fast-check';
import { splitTokens } from '../index.js';
import { detokenize, normalize, tokenize, verbatimText } from '../raw.js';

test.each([
  ['Hello, world (again)!', 'Hello , world ( again ) !'],
  ['A "red" T-shirt isn’t $3.50.', `A "￭ red ￭" T ￭-￭ shirt isn ￭'￭ t $￭ 3.50 .`],
  ['Quoi\u00a0? Cafe\u0301…', 'Quoi ▁? Café …'],
  [
    'See https://example.org/a?b=1, or {name} and %s.',
    'See https://example.org/a?b=1 , or {name} and %s .',
  ],
  ['<a href="x">Go</a> 👩‍🔬👍🏽', '<a␣href="x">￭ Go ￭</a> 👩‍🔬 ￭👍🏽'],
  ['我们喜欢音乐。', '我们 喜欢 音乐 。'],
  ['ฉันชอบแมว มาก', 'ฉัน ชอบ แมว ▁มาก'],
  ['\ufeff \t', ''],
])('%s', (text, tokens) => {
  expect(tokenize(text).join(' ')).toBe(tokens);
});

test('detokenising gives back the normalised text', () => {
  const awkward = fc.constantFrom(
    ...[
      ' ',
      '  ',
      '\t',
      '\n',
      '\u00a0',
      '\u00ad',
      '\u0301',
      '\u200d',
      '\u2028',
      '’',
      '￭',
      '▁',
      '␣',
      '␛',
      '␛1',
    ],
    ...[
      '.',
      ',',
      '(',
      ')',
      '"',
      '-',
      '%',
      '{',
      '}',
      '<',
      '>',
      '@',
      '1',
      'a',
      'Word',
      '中文',
      'แมว',
      '。',
      '😀',
    ],
    ...[
      '<b>',
      '</b>',
      '<a title="x  ￭\u00a0y">',
      '{0}',
      '{{ a b }}',
      '%s',
      'www.example.org',
      'a@example.org',
    ],
  );
  const text = fc.oneof(
    fc.string({ unit: awkward, maxLength: 12 }),
    fc.string({ unit: 'grapheme' }),
  );
  fc.assert(
    fc.property(text, (text) => {
      const tokens = tokenize(text);
      expect(splitTokens(tokens.join(' '))).toEqual(tokens);
      expect(detokenize(tokens)).toBe(normalize(text));
    }),
    { numRuns: 3000 },
  );
});

test('normalising leaves URLs, tags and slots as they are', () => {
  const kept = '<i title="a\u00a0 b">https://example.org/e\u0301x {{ a  b }}';
  expect(normalize(` ${kept}  e\u0301 `)).toBe(`${kept} é`);
});

test('numbers and placeholders are known as such', () => {
  const tokens = tokenize('%1$s paid 1,200.50 ({n}%) to a@example.org on the 3rd, 50%off');
  expect(tokens.flatMap((token) => verbatimText(token) ?? [])).toEqual([
    '%1$s',
    '1,200.50',
    '{n}',
    'a@example.org',
    '50',
  ]);
});
