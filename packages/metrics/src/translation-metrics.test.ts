import fc from 'fast-check';
import { bleu, BleuReferences, bootstrap, chrf, corpusScore, pairedBootstrap } from './index.js';

const REFERENCE = [
  'The boat left at 10.30, with 1,200 crates (all "fragile").',
  "It's a 3-day trip &amp; costs $5 😀",
  'Go.',
];
const HYPOTHESIS = [
  'The boat leaves at 10.30 with 1,200 crates, all fragile.',
  "it's a 3 - day trip & costs 5 $ 😀",
  'Off you go now.',
];

// The expected scores are those of sacreBLEU 2.6.0.
test.each([
  ['BLEU', bleu(), 35.365466],
  ['BLEU without tokenising', bleu({ tokenize: 'none' }), 6.056707],
  ['BLEU in lower case', bleu({ lowercase: true }), 40.676061],
  ['chrF', chrf(), 60.642227],
])('%s', (_, metric, expected) => {
  expect(corpusScore(metric, HYPOTHESIS, REFERENCE)).toBeCloseTo(expected, 5);
  expect(corpusScore(metric, REFERENCE, HYPOTHESIS, REFERENCE)).toBeCloseTo(100, 9);
  expect(corpusScore(metric, ['', '', ''], REFERENCE)).toBe(0);
});

test('matches are clipped by the reference that has the most', () => {
  const sentence = fc.array(fc.constantFrom('a', 'b', '__proto__'));
  const ngrams = (words: string[], n: number) =>
    words.slice(n - 1).map((_, start) => words.slice(start, start + n).join(' '));
  const count = (items: string[], item: string) => items.filter((other) => other === item).length;
  fc.assert(
    fc.property(
      sentence,
      fc.array(sentence, { minLength: 1, maxLength: 3 }),
      (words, references) => {
        const expected = [1, 2, 3, 4].map((n) =>
          [...new Set(ngrams(words, n))].reduce((sum, ngram) => {
            const most = Math.max(...references.map((other) => count(ngrams(other, n), ngram)));
            return sum + Math.min(most, count(ngrams(words, n), ngram));
          }, 0),
        );
        expect(new BleuReferences(references).statistics(words).slice(2, 6)).toEqual(expected);
      },
    ),
  );
});

describe('the bootstrap', () => {
  const accuracy = { score: ([right, all]: readonly number[]) => (100 * right) / all };
  const rows = (isRight: (index: number) => boolean) =>
    Array.from({ length: 400 }, (_, index) => [Number(isRight(index)), 1]);
  const half = rows((index) => index % 2 === 0);

  test('gives the binomial interval of a proportion', () => {
    const { score, interval } = bootstrap(accuracy, half);
    expect(score).toBe(50);
    expect(Math.abs(interval[0] - 45.1)).toBeLessThan(0.7);
    expect(Math.abs(interval[1] - 54.9)).toBeLessThan(0.7);
  });

  test('finds a small gain that is consistent, and no other', () => {
    const consistent = rows((index) => index % 2 === 0 || index < 24);
    const unrelated = rows((index) => index % 2 === 1 || index < 24);
    expect(pairedBootstrap(accuracy, consistent, half).pValue).toBeLessThan(0.01);
    expect(pairedBootstrap(accuracy, unrelated, half).pValue).toBeGreaterThan(0.3);
    expect(pairedBootstrap(accuracy, half, half).pValue).toBe(1);
  });
});
