import { hashPair } from '@noisy-channel/core';
import fc from 'fast-check';
import { aStar, coarseToFine, kBest, LatticeSpace, refine } from './index.js';
import type { ContextModel, Hypergraph } from './index.js';
import { distinct, enumerate, expectScores, graphs, sum } from './testing/graphs.js';

const END = 3;
const trigram = (state: number, label: number) => (hashPair(state, label) & 1023) / 400 - 2;

/** Remembers `length` labels as base-4 digits. With one, it guesses the other at its best. */
function model(length: 1 | 2): ContextModel {
  const score = (state: number, label: number) =>
    length === 2
      ? trigram(state, label)
      : Math.max(...[0, 4, 8, 12].map((older) => trigram(older + state, label)));
  const context = {
    start: 4 ** length - 1,
    next: 0,
    step(state: number, label: number) {
      context.next = (4 * state + label) % 4 ** length;
      return score(state, label);
    },
    finish: (state: number) => score(state, END),
  };
  return context;
}

function rescoreAll(lattice: Hypergraph) {
  return enumerate(lattice)
    .map(({ score, edges, labels }) => {
      const padded = [END, END, ...labels, END];
      const fresh = padded
        .slice(2)
        .map((label, at) => trigram(4 * padded[at] + padded[at + 1], label));
      const stale = edges.map((edge) => lattice.contextWeights[edge]);
      return { labels, score: score - sum(stale) + sum(fresh) };
    })
    .sort((first, second) => second.score - first.score);
}

test('refining, in one pass or two, rescores every path', () => {
  const passes = [model(1), model(2)].map((model) => ({ model, beam: Infinity }));
  fc.assert(
    fc.property(graphs(1), (lattice) => {
      expectScores(enumerate(refine(lattice, model(2))), rescoreAll(lattice));
      expectScores(enumerate(coarseToFine(lattice, passes)), rescoreAll(lattice));
    }),
  );
});

test('with a beam of 0, just the best coarse path is refined', () => {
  fc.assert(
    fc.property(graphs(1), (lattice) => {
      const refined = enumerate(refine(lattice, model(2), { beam: 0 }));
      expect(refined.map(({ labels }) => labels)).toEqual(kBest(lattice, 1).map((d) => d.labels));
    }),
  );
});

test('A* over an optimistic lattice equals brute force', () => {
  fc.assert(
    fc.property(graphs(1), fc.constantFrom(1, 2, 5), (lattice, count) => {
      const result = aStar(new LatticeSpace(refine(lattice, model(1)), model(2)), { count });
      expect(result.optimal).toBe(true);
      expectScores(result.derivations, distinct(rescoreAll(lattice)).slice(0, count));
    }),
  );
});

test('out of budget, A* claims no more than it has proved', () => {
  let unproved = 0;
  fc.assert(
    fc.property(graphs(1), fc.integer({ min: 2, max: 6 }), (lattice, budget) => {
      const result = aStar(new LatticeSpace(refine(lattice, model(1)), model(2)), { budget });
      const best = rescoreAll(lattice).slice(0, 1);
      if (result.optimal) expectScores(result.derivations, best);
      else unproved++;
      expect(result.upperBound).toBeGreaterThanOrEqual((best[0]?.score ?? -Infinity) - 1e-9);
    }),
  );
  expect(unproved).toBeGreaterThan(0);
});
