import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Runner, Store } from '@noisy-channel/core';
import { fromLines, readCorpus } from '@noisy-channel/corpus';
import fc from 'fast-check';
import { loadLanguageModel } from '../files.js';
import { perplexity } from '../query/score-text.js';
import { scoreSentence, scoreWords } from '../query/score-words.js';
import { SMOOTHING_METHODS } from '../smoothing/methods.js';
import {
  probability,
  smallTexts,
  tokensOf,
  train,
  wordsOf,
  worstSum,
  zipfText,
} from '../testing/texts.js';
import type { TrainingOptions } from './options.js';
import { trainLanguageModel, trainLanguageModelFile } from './train.js';

function countNgrams(lines: string[], order: number) {
  const counts = new Map<string, number>();
  for (const [context, word] of tokensOf(lines)) {
    for (let length = 0; length < order && length <= context.length; length++) {
      const ngram = [...context.slice(context.length - length), word].join(' ');
      counts.set(ngram, (counts.get(ngram) ?? 0) + 1);
    }
  }
  return counts;
}

/** Chen and Goodman's definition, with strings. */
function plainKneserNey(lines: string[], order: number, words: string[]) {
  const counts = countNgrams(lines, order);
  const adjusted = (ngram: string[]) =>
    ngram.length === order || ngram[0] === '<s>'
      ? (counts.get(ngram.join(' ')) ?? 0)
      : ['<s>', ...words].filter((first) => counts.has([first, ...ngram].join(' '))).length;
  const discounts = Array.from({ length: order }, (_, depth) => {
    const all = [...counts.keys()]
      .map((key) => key.split(' '))
      .filter((ngram) => ngram.length === depth + 1)
      .map(adjusted);
    const n = [0, 1, 2, 3, 4].map((count) => all.filter((found) => found === count).length);
    const found = [1, 2, 3].map(
      (k) => k - ((k + 1) * (n[1] / (n[1] + 2 * n[2])) * n[k + 1]) / n[k],
    );
    return [
      0,
      ...(found.every((discount, k) => discount > 0 && discount <= k + 1) ? found : [0.5, 1, 1.5]),
    ];
  });
  return function estimate(context: string[], word: string): number {
    if (context.length >= order) return estimate(context.slice(1), word);
    const shorter = context.length === 0 ? 1 / words.length : estimate(context.slice(1), word);
    const discount = (count: number) => discounts[context.length][Math.min(count, 3)];
    const siblings = words.map((other) => adjusted([...context, other]));
    const total = siblings.reduce((sum, count) => sum + count);
    const freed = siblings.reduce((sum, count) => sum + discount(count), 0);
    const own = adjusted([...context, word]);
    return total === 0 ? shorter : (own - discount(own) + freed * shorter) / total;
  };
}

const orders = fc.integer({ min: 1, max: 6 });

test('Kneser-Ney equals its definition', () =>
  fc.assert(
    fc.asyncProperty(smallTexts, orders, async (lines, order) => {
      const model = await train(lines, { order });
      const words = wordsOf(model).filter((word) => word !== '<s>');
      const expected = plainKneserNey(lines, order, words);
      for (const [context] of tokensOf(lines.slice(0, 2))) {
        for (const word of words) {
          expect(probability(model, context, word) / expected(context, word)).toBeCloseTo(1, 4);
        }
      }
    }),
    { numRuns: 30 },
  ));

test('Laplace adds k to the count of every word after the longest context', () =>
  fc.assert(
    fc.asyncProperty(smallTexts, orders, async (lines, order) => {
      const model = await train(lines, { order, smoothing: 'laplace', addK: 0.25 });
      const words = wordsOf(model).filter((word) => word !== '<s>');
      const counts = countNgrams(lines, order);
      for (const [history] of tokensOf([
        lines[0],
        words.filter((word) => word !== '</s>').join(' '),
      ])) {
        const context = history.slice(Math.max(0, history.length - order + 1));
        const smoothed = words.map(
          (word) => (counts.get([...context, word].join(' ')) ?? 0) + 0.25,
        );
        const total = smoothed.reduce((sum, count) => sum + count);
        words.forEach((word, index) => {
          expect(probability(model, history, word)).toBeCloseTo(smoothed[index] / total, 5);
        });
      }
    }),
    { numRuns: 30 },
  ));

test.each(SMOOTHING_METHODS)(
  'every distribution of %s sums to 1, pruned or not',
  async (smoothing) => {
    const pruning = fc.constantFrom(undefined, [0], [0, 1], [1, 2]);
    await fc.assert(
      fc.asyncProperty(
        smallTexts,
        orders,
        pruning,
        fc.boolean(),
        async (lines, order, prune, given) => {
          const vocabulary = given ? ['a', 'b', 'unseen'] : undefined;
          const model = await train(lines, {
            order,
            smoothing,
            prune: prune?.slice(0, order),
            vocabulary,
          });
          expect(worstSum(model)).toBeLessThan(1e-5);
        },
      ),
      { numRuns: 50 },
    );
    expect(worstSum(await train(zipfText(200, 150), { order: 3, smoothing }))).toBeLessThan(1e-5);
  },
);

test('interpolation weights follow the held-out text', async () => {
  const [text, other] = [zipfText(300, 200), zipfText(300, 200, 2)];
  const fit = (heldout: string[]) =>
    train(text, { order: 3, smoothing: 'interpolated', heldout: fromLines(heldout) });
  const [trusting, wary] = [await fit(text), await fit(other)];
  const on = async (model: typeof wary, lines: string[]) =>
    (await perplexity(model, fromLines(lines))).perplexity;
  expect(await on(trusting, text)).toBeLessThan(await on(wary, text));
  expect(await on(wary, other)).toBeLessThan(await on(trusting, other));
});

describe('with little memory', () => {
  const folder = mkdtempSync(join(tmpdir(), 'noisy-lm-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const text = [...zipfText(500, 300), ...Array<string>(400).fill('w1 w1 w1 w1')];

  test.each<TrainingOptions>([
    { order: 1 },
    { order: 2 },
    { order: 5 },
    { order: 4, prune: [0, 1, 2] },
    { order: 3, smoothing: 'good-turing' },
    { order: 3, smoothing: 'interpolated', heldout: fromLines(zipfText(50, 300, 2)) },
  ])('the files are the same for %j', async (options) => {
    for (const name of ['model.noisy', 'model.arpa']) {
      const [roomy, tight] = [join(folder, `roomy-${name}`), join(folder, `tight-${name}`)];
      await trainLanguageModelFile(roomy, fromLines(text), options);
      const runner = new Runner({ memory: 60_000 });
      await trainLanguageModelFile(tight, fromLines(text), { ...options, runner });
      await runner.close();
      expect(readFileSync(tight).equals(readFileSync(roomy))).toBe(true);
      const [loaded, trained] = [await loadLanguageModel(tight), await train(text, options)];
      expect(loaded.ngramCounts).toEqual(trained.ngramCounts);
      expect(scoreSentence(loaded, text[1])).toBeCloseTo(scoreSentence(trained, text[1]), 5);
    }
  });

  test('back-off weights are found a few sections at a time', async () => {
    const long = zipfText(2500, 300);
    const runner = new Runner({ memory: 60_000 });
    const [tight, roomy] = [
      await train(long, { order: 4, runner }),
      await train(long, { order: 4 }),
    ];
    await runner.close();
    const states = (model: typeof tight) =>
      Buffer.from(model.toPart().parts.automaton.arrays.states.buffer);
    expect(states(tight).equals(states(roomy))).toBe(true);
  });
});

test('bounds in the text and blank lines change nothing', async () => {
  const plain = await train(['a b <unk>', 'b a']);
  const marked = await train(['<s> a b <unk> </s>', '', ' \t', '<s>  b a\r']);
  expect(marked.ngramCounts).toEqual(plain.ngramCounts);
  expect(scoreWords(marked, '<s> a b new </s>')).toEqual(scoreWords(plain, 'a b new'));
});

test('a marker inside a line is an unknown word, with a warning', async () => {
  const warnings: string[] = [];
  const model = await train(['a </s> <s> b'], {
    smoothing: 'laplace',
    onWarning: (text) => warnings.push(text),
  });
  expect(warnings).toEqual([expect.stringMatching(/inside a line 2 times/)]);
  expect(scoreWords(model, 'a x <s> b').map((word) => word.matchedLength)).toEqual([2, 3, 4, 5, 5]);
});

test('the vocabulary can be given, capped or pruned', async () => {
  const ownWords = async (options: TrainingOptions) =>
    wordsOf(await train(['a a a b b c <unk> <unk> <unk> <unk>'], options))
      .filter((word) => word[0] !== '<')
      .sort();
  expect(await ownWords({ vocabulary: ['c', 'z', '<s>'] })).toEqual(['c', 'z']);
  expect(await ownWords({ maxVocabulary: 1 })).toEqual(['a']);
  expect(await ownWords({ prune: [1] })).toEqual(['a', 'b']);
});

test('a character model spells out its text', async () => {
  const model = await train(['<s> añ  😀 </s>', 'a <unk>'], { characters: true });
  expect(wordsOf(model).sort()).toEqual(['</s>', '<s>', '<space>', '<unk>', 'a', 'ñ', '😀']);
  expect(scoreWords(model, 'ña 😀').map(({ word }) => word)).toEqual([
    'ñ',
    'a',
    '<space>',
    '😀',
    '</s>',
  ]);
  expect((await perplexity(model, fromLines(['a a a a', 'ñ']))).tokens).toBe(10);
});

test('a given corpus is left as it is', async () => {
  const corpus = await readCorpus(fromLines(['b a', 'a']), new Store());
  const hash = corpus.hash();
  const model = await trainLanguageModel(corpus, { order: 2 });
  expect([corpus.hash(), [...corpus.slice(0, 2).tokens]]).toEqual([hash, [0, 1, 1]]);
  expect([...model.idsOf(corpus.vocabulary)]).toEqual([model.idOf('b'), model.idOf('a')]);
});

test.each<[TrainingOptions, RegExp]>([
  [{ order: 0 }, /order/],
  [{ prune: [0, 2, 1] }, /never fall/],
  [{ order: 2, prune: [0, 0, 1] }, /from 1 to 2/],
  [{ smoothing: 'interpolated', heldout: undefined }, /held-out/],
  [{ addK: 2 }, /only laplace/],
  [{ pruneEntropy: 0 }, /between 0 and 1/],
  [{ vocabulary: [] }, /has no words/],
])('refuses %j', (options, cause) => expect(train(['a'], options)).rejects.toThrow(cause));
