import { Random } from '@noisy-channel/core';
import { COUNTING, goalOf, inside, kBest } from '@noisy-channel/decode';
import fc from 'fast-check';
import { SEARCHES, Translator, type Constraints, type Translation } from '../index.js';
import { wordSystem } from '../system/testing/word-system.js';
import { randomProblem, type Scored } from './testing/random-problem.js';

function expectBest(found: Translation[], all: Scored[], count: number): void {
  const close = (value: number) => expect.closeTo(value, 6);
  expect(found.map(({ score }) => score)).toEqual(
    all.slice(0, count).map(({ score }) => close(score)),
  );
  expect(new Set(found.map(({ words }) => `${words}`)).size).toBe(found.length);
  for (const { words, score } of found) {
    expect(all.find((other) => `${other.words}` === `${words}`)?.score).toEqual(close(score));
  }
}

function randomConstraints(seed: number, length: number): Constraints {
  const random = new Random(seed, 1);
  const extraOptions = [0, 1, 2].slice(0, length).map((index) => {
    const start = random.below(length);
    const end = Math.min(length, start + 1 + random.below(3));
    const features = { UnknownWordPenalty0: [-random.next()] };
    return {
      start,
      end,
      target: ['a', 'extra'].slice(random.below(2)),
      features,
      exclusive: index === 0,
    };
  });
  return { extraOptions, allows: (start, _, target) => start % 2 === 0 || !target.includes(1) };
}

describe.each(SEARCHES)('%s', (search) => {
  // A* must not depend on the beam search that it starts with.
  const beam = search === 'astar' ? 1 : Infinity;

  test('unpruned, it equals brute force, with and without constraints', async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer(), async (seed) => {
        const { system, tokens, bruteForce } = await randomProblem(seed);
        const translator = new Translator(system);
        for (const constraints of [{}, randomConstraints(seed, tokens.length)]) {
          const all = bruteForce(constraints);
          for (const nbest of [1, 6]) {
            const found = translator.translate(tokens, { search, beam, nbest, ...constraints });
            expectBest(found, all, nbest);
            expect(found.every(({ optimal }) => optimal)).toBe(search === 'astar');
          }
        }
      }),
    );
  });

  test('with the narrowest beam, it still translates every token once', async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer(), async (seed) => {
        const { system, tokens } = await randomProblem(seed, 40);
        const constraints = randomConstraints(seed, tokens.length);
        const options = { search, beam: 1, budget: 1000, ...constraints };
        const [{ phrases, words }] = new Translator(system).translate(tokens, options);
        const covered = phrases.flatMap(({ sourceStart, sourceEnd }) =>
          [...tokens.keys()].slice(sourceStart, sourceEnd),
        );
        expect(covered.sort((first, second) => first - second)).toEqual([...tokens.keys()]);
        expect(words.includes('extra')).toBe(tokens.length > 0);
      }),
      { numRuns: 40 },
    );
  });

  test('stopped at any point, it asks no more and leaves the translator sound', async () => {
    const { system } = await randomProblem(3);
    const translator = new Translator(system);
    const tokens = 'p q r q p'.split(' ');
    const expected = translator.translate(tokens, { search, nbest: 3 });
    for (let patience = 0, polls = Infinity; polls > patience; patience += 1 + (patience >> 2)) {
      polls = 0;
      const shouldStop = () => ++polls > patience;
      const found = translator.translate(tokens, { search, nbest: 3, shouldStop });
      expect(polls).toBeLessThan(patience + 5);
      if (patience === 0) expect(found).toEqual([]);
      expect(translator.translate(tokens, { search, nbest: 3 })).toEqual(expected);
      if (polls <= patience) break;
      polls = Infinity;
    }
  });
});

test('features are those of brute force', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer(), async (seed) => {
      const { system, tokens, bruteForce } = await randomProblem(seed, 3);
      const [best] = new Translator(system).translate(tokens, { beam: Infinity });
      const expected = bruteForce().find(({ words }) => `${words}` === `${best.words}`);
      const vector = system.features.flatMap(({ name }) => expected?.features[name] ?? []);
      expect(Object.values(best.features).flat()).toEqual(vector.map((x) => expect.closeTo(x, 6)));
      expect([...best.featureVector]).toEqual(Object.values(best.features).flat());
    }),
  );
});

test.each(['beam', 'coarse-to-fine'] as const)('%s fills a list even at beam 1', (search) => {
  const entries = ['x', 'y', 'z'].map((word, rank): [string, string, number[]] => [
    's',
    word,
    [-4 * rank, 0],
  ]);
  const found = new Translator(wordSystem(entries)).translate(['s'], { search, beam: 1, nbest: 3 });
  expect(found.map(({ words }) => words[0])).toEqual(['x', 'y', 'z']);
});

test('the coarse pass and the listed coverages allow the same orders, on longer lines', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer(), async (seed) => {
      const { system, tokens } = await randomProblem(seed, 8);
      const [listed, masked] = (['beam', 'coarse-to-fine'] as const).map((search) => {
        const { lattice } = new Translator(system).lattice(tokens, { search, beam: Infinity });
        return inside(lattice, COUNTING)[goalOf(lattice)];
      });
      expect(masked).toBe(listed);
    }),
    { numRuns: 30 },
  );
});

test('an unpruned lattice holds every translation at its score', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer(), async (seed) => {
      const { system, tokens, bruteForce } = await randomProblem(seed, 3);
      const { lattice, textOf } = new Translator(system).lattice(tokens, { beam: Infinity });
      const best = new Map<string, number>();
      for (const { labels, score } of kBest(lattice, Infinity, { distinct: false }).reverse()) {
        best.set(`${labels.flatMap(textOf)}`, score);
      }
      const all = bruteForce().map(({ words, score }) => [`${words}`, expect.closeTo(score, 6)]);
      expect(Object.fromEntries(best)).toEqual(Object.fromEntries(all));
    }),
    { numRuns: 40 },
  );
});

test('A* with a weak start proves what an unpruned beam finds, on longer lines', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer(), async (seed) => {
      const { system, tokens } = await randomProblem(seed, 10);
      const translator = new Translator(system);
      const [{ score }] = translator.translate(tokens, { search: 'beam', beam: Infinity });
      expect(translator.translate(tokens, { search: 'astar', beam: 1 })).toMatchObject([
        { score: expect.closeTo(score, 6), optimal: true },
      ]);
    }),
    { numRuns: 40 },
  );
});

test('out of budget, A* gives a true bound and no false proof', async () => {
  let unproved = 0;
  await fc.assert(
    fc.asyncProperty(fc.integer(), async (seed) => {
      const { system, tokens, bruteForce } = await randomProblem(seed);
      const [{ score }] = bruteForce();
      for (const budget of [1, 100]) {
        const [found] = new Translator(system).translate(tokens, {
          search: 'astar',
          beam: 1,
          budget,
        });
        expect(found.upperBound).toBeGreaterThanOrEqual(score - 1e-6);
        if (found.optimal) expect(found.score).toBeCloseTo(score, 6);
        else unproved++;
      }
    }),
  );
  expect(unproved).toBeGreaterThan(0);
});

test.each([
  [{ search: 'greedy' }, 'Choose from beam'],
  [{ nbest: 0 }, 'nbest must be'],
  [{ beam: 1.5 }, 'beam must be'],
  [{ extraOptions: [{ start: 1, end: 3, target: [] }] }, 'not within the 2 tokens'],
  [
    { extraOptions: [{ start: 0, end: 1, target: [], features: { Distortion0: [1] } }] },
    'cannot set',
  ],
  [{ extraOptions: [{ start: 0, end: 1, target: ['a'], alignment: [[0, 1]] }] }, 'link outside'],
  [
    { extraOptions: [1, 2].map((end) => ({ start: 0, end, target: [], exclusive: true })) },
    'overlaps',
  ],
])('%j is refused', async (options, message) => {
  const translator = new Translator((await randomProblem(1)).system);
  expect(() => translator.translate(['p', 'q'], options as object)).toThrow(message);
});

test('lines past the limits are refused', async () => {
  const translator = new Translator((await randomProblem(1)).system);
  expect(() => translator.translate(new Array(10_001).fill('p'))).toThrow('Split it');
  expect(() => translator.translate(new Array(200).fill('p'), { beam: 100_000 })).toThrow(
    'at most 50000',
  );
});
