import { test } from 'node:test';
import { assertClose, data, noisy } from './harness.js';

const decoded = (): string[] => [
  data('reference/moses-decode/ref.en'),
  data('reference/moses-decode/moses.default.out'),
];
const rawAgainstTokenised = (): string[] => [
  data('multi30k/raw/test2016.fr'),
  data('multi30k/test2016.fr'),
];
const twoReferences = (): string[] => [
  data('multi30k/raw/test2016.de'),
  data('multi30k/raw/test2016.en'),
  '--reference',
  data('multi30k/raw/test2016.fr'),
];

/** Each score is what sacreBLEU 2.6.0 prints for the same files and options. */
const CASES: [name: string, args: () => string[], score: number][] = [
  ['BLEU of tokenised text', () => ['bleu', ...decoded(), '--tokenize', 'none'], 40.1083],
  ['BLEU with 13a', () => ['bleu', ...decoded()], 39.9174],
  ['BLEU of raw text', () => ['bleu', ...rawAgainstTokenised()], 69.1361],
  ['BLEU in lower case', () => ['bleu', ...rawAgainstTokenised(), '--lowercase'], 77.6635],
  ['BLEU with two references', () => ['bleu', ...twoReferences()], 0.7511],
  ['chrF', () => ['chrf', ...decoded()], 60.5165],
  ['chrF of raw text', () => ['chrf', ...rawAgainstTokenised()], 93.6325],
  ['chrF with two references', () => ['chrf', ...twoReferences()], 18.6738],
];

for (const [name, args, expected] of CASES) {
  void test(`${name} equals sacreBLEU's`, () => {
    const { score } = JSON.parse(noisy('eval', ...args(), '--json')) as { score: number };
    assertClose(score, expected, 1e-4, name);
  });
}
