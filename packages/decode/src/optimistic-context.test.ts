import { Random } from '@noisy-channel/core';
import fc from 'fast-check';
import { aStar, combine, LatticeSpace, NGramContext, refine } from './index.js';
import { OptimisticContext, ScoreBounds, type ContextModel } from './index.js';
import { distinct, enumerate, expectScores, graphs, sum } from './testing/graphs.js';
import { randomArpa } from './testing/random-arpa.js';

const WORDS = ['a', 'b', 'c'];
const WEIGHTS = fc.constantFrom(0.5, -0.5);

function sequences(length: number): string[][] {
  if (length === 0) return [[]];
  return sequences(length - 1).flatMap((start) => WORDS.map((word) => [...start, word]));
}

function lastScore(context: ContextModel, ids: number[]): number {
  let state = context.start;
  for (const id of ids.slice(0, -1)) {
    context.step(state, id);
    state = context.next;
  }
  return context.step(state, ids[ids.length - 1]);
}

test('a bound is never below the score after any history', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer(), WEIGHTS, async (seed, weight) => {
      const { model, score } = await randomArpa(new Random(seed), WORDS);
      const bounds = new ScoreBounds(model, weight < 0 ? -1 : 1);
      const context = new OptimisticContext(bounds, { weight, anyHistory: true });
      const histories = [0, 1, 2, 3].flatMap(sequences).map((words) => ['<s>', ...words]);
      const tooLow = [1, 2, 3].flatMap(sequences).filter((known) => {
        const bound = lastScore(
          context,
          known.map((word) => model.idOf(word)),
        );
        return histories.some((history) => {
          const real = score([...history, ...known.slice(0, -1)], known[known.length - 1]);
          return bound < weight * Math.LN10 * real - 1e-9;
        });
      });
      expect(tooLow).toEqual([]);
    }),
  );
});

test('A* over a lattice with two language models equals brute force', async () => {
  await fc.assert(
    fc.asyncProperty(graphs(1), fc.integer(), WEIGHTS, async (lattice, seed, secondWeight) => {
      const random = new Random(seed);
      const parts = [];
      for (const weight of [1, secondWeight]) {
        const arpa = await randomArpa(random, WORDS);
        const wordsOf = (label: number) => [arpa.model.idOf(WORDS[label])];
        parts.push({ ...arpa, weight, wordsOf });
      }
      const optimistic = parts.map(({ model, weight, wordsOf }) => {
        const bounds = new ScoreBounds(model, weight < 0 ? -1 : 1);
        return new OptimisticContext(bounds, { weight, wordsOf, contextLength: random.below(3) });
      });
      const exact = parts.map(({ model, ...options }) => new NGramContext(model, options));
      const space = new LatticeSpace(refine(lattice, combine(optimistic)), combine(exact));

      const all = enumerate(lattice).map(({ score, edges, labels }) => {
        const words = labels.map((label) => WORDS[label]);
        const fresh = parts.map((part) => part.weight * Math.LN10 * part.sentenceScore(words));
        const stale = edges.map((edge) => lattice.contextWeights[edge]);
        return { labels, score: score - sum(stale) + sum(fresh) };
      });
      const best = distinct(all.sort((first, second) => second.score - first.score)).slice(0, 3);
      expectScores(aStar(space, { count: 3 }).derivations, best);
    }),
  );
});
