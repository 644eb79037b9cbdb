import { fromLines } from '@noisy-channel/corpus';
import fc from 'fast-check';
import type { LanguageModel } from '../model/language-model.js';
import { perplexity } from '../query/score-text.js';
import {
  probability,
  smallTexts,
  stateOf,
  tokensOf,
  train,
  wordsOf,
  worstSum,
  zipfText,
} from '../testing/texts.js';
import { mixLanguageModels } from './mix.js';
import { pruneLanguageModel } from './prune.js';

const on = async (model: LanguageModel, lines: string[]) =>
  (await perplexity(model, fromLines(lines))).perplexity;

test('a mixture gives each seen n-gram the weighted mean, and sums to 1', () =>
  fc.assert(
    fc.asyncProperty(smallTexts, smallTexts, async (first, second) => {
      const other = second.map((line) => line.replaceAll('d', 'e'));
      const models = [
        await train(first, { order: 3 }),
        await train(other, { order: 2, smoothing: 'good-turing' }),
      ];
      const { model, weights } = await mixLanguageModels(models, { weights: [3, 1] });
      expect(weights).toEqual([0.75, 0.25]);
      expect(worstSum(model)).toBeLessThan(1e-4);
      for (const [context, word] of tokensOf(first.slice(0, 3))) {
        const [one, two] = models.map((part) => {
          const known = context.map((earlier) =>
            wordsOf(part).includes(earlier) ? earlier : '<unk>',
          );
          return wordsOf(part).includes(word) ? probability(part, known, word) : 0;
        });
        expect(probability(model, context, word)).toBeCloseTo(0.75 * one + 0.25 * two, 5);
      }
    }),
    { numRuns: 40 },
  ));

test('fitted weights find the shares of the held-out text', async () => {
  const rename = (lines: string[]) => lines.map((line) => line.replaceAll('w', 'v'));
  const models = [
    await train(zipfText(500, 50), { order: 2 }),
    await train(rename(zipfText(500, 50)), { order: 2 }),
  ];
  const heldout = [...zipfText(400, 50, 2), ...rename(zipfText(100, 50, 3))];
  const { model, weights } = await mixLanguageModels(models, { heldout: fromLines(heldout) });
  expect(weights[0]).toBeCloseTo(0.8, 1);
  const even = await mixLanguageModels(models, { weights: [1, 1] });
  expect(await on(model, heldout)).toBeLessThan(await on(even.model, heldout));
});

test('a mixture needs its weights from exactly one source', async () => {
  const model = await train(['a']);
  await expect(mixLanguageModels([model, model], {})).rejects.toThrow(/either/);
  await expect(mixLanguageModels([model, model], { weights: [1] })).rejects.toThrow(
    /give 2 weights/,
  );
});

test('entropy pruning trades size for perplexity, and every distribution still sums to 1', async () => {
  const text = zipfText(400, 100);
  let before = await train(text, { order: 4 });
  const whole = before;
  for (const threshold of [1e-5, 1e-4, 1e-3]) {
    const pruned = pruneLanguageModel(whole, threshold);
    expect(pruned.ngramCounts[2]).toBeLessThan(before.ngramCounts[2]);
    expect(await on(pruned, text)).toBeGreaterThan(await on(before, text));
    expect(worstSum(pruned)).toBeLessThan(1e-4);
    before = pruned;
  }
});

test('a bigram goes if the relative entropy of losing it is below the threshold', async () => {
  const model = await train(zipfText(100, 12), { order: 2 });
  const pruned = pruneLanguageModel(model, 1e-3);
  const words = wordsOf(model).filter((word) => word !== '<s>');
  const has = (some: LanguageModel, first: string, word: string) => {
    some.score(stateOf(some, [first]), some.vocabulary.idOf(word));
    return some.matchedLength === 2;
  };
  const outcomes = wordsOf(model).flatMap((first) =>
    words
      .filter((word) => has(model, first, word))
      .map((word) => {
        const backedOff = words.filter((other) => other === word || !has(model, first, other));
        const mass = (context: string[]) =>
          backedOff.reduce((sum, other) => sum + probability(model, context, other), 0);
        const divergence = backedOff.reduce((sum, other) => {
          const own = probability(model, [first], other);
          return (
            sum + own * Math.log(own / ((probability(model, [], other) * mass([first])) / mass([])))
          );
        }, 0);
        const stays =
          Math.expm1(probability(model, [], first === '<s>' ? '</s>' : first) * divergence) >= 1e-3;
        expect(has(pruned, first, word)).toBe(stays);
        return stays;
      }),
  );
  expect(new Set(outcomes).size).toBe(2);
});
