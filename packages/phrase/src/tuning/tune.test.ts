import { Random } from '@noisy-channel/core';
import { Translator } from '../search/translator.js';
import { wordSystem } from '../system/testing/word-system.js';
import { tuneSystem } from './tune.js';

// The second score tells the right translation. The first is noise, and at first counts for more.
const random = new Random(1);
const WORDS = 60;
const system = wordSystem(
  [...Array(WORDS).keys()].flatMap((word): [string, string, number[]][] => [
    [`s${word}`, `right${word}`, [-3 * random.next(), -1]],
    [`s${word}`, `wrong${word}`, [-3 * random.next(), -2]],
  ]),
  { weights: { TranslationModel0: [0.5, -0.1] } },
);

function samplePairs(count: number) {
  return Array.from({ length: count }, () => {
    const words = Array.from({ length: 5 }, () => random.below(WORDS));
    return { source: words.map((word) => `s${word}`), target: words.map((word) => `right${word}`) };
  });
}

const dev = samplePairs(30);

test('tuning finds the feature that matters, and the same weights every time', async () => {
  const tuned = await tuneSystem(system, dev, { rounds: 3 });
  expect(tuned.bleuBefore).toBeLessThan(50);
  expect(tuned.bleuAfter).toBeCloseTo(100);
  const translator = new Translator(tuned.system);
  for (const { source, target } of samplePairs(10))
    expect(translator.translate(source)[0].words).toEqual(target);
  expect(tuned.system.weights[system.offsets.unknownWordPenalty]).toBe(1);
  expect((await tuneSystem(system, dev, { rounds: 3 })).system.weights).toEqual(
    tuned.system.weights,
  );
});

test('a dev set that teaches nothing leaves the weights as they were', async () => {
  const tuned = await tuneSystem(system, [{ source: ['s1'], target: ['other'] }], { rounds: 1 });
  expect(tuned.system.weights).toEqual(system.weights);
});

test('bad options are refused', async () => {
  await expect(tuneSystem(system, [])).rejects.toThrow(/at least one dev pair/);
  await expect(tuneSystem(system, dev, { rounds: 0 })).rejects.toThrow(/rounds must be/);
});
