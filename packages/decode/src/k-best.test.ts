import fc from 'fast-check';
import { HypergraphBuilder, kBest, tailSlot } from './index.js';
import { distinct, enumerate, expectScores, graphs, sum } from './testing/graphs.js';

test.each([1, 3])('the k best equal brute force with up to %i tails', (arity) => {
  fc.assert(
    fc.property(graphs(arity), (graph) => {
      const all = enumerate(graph);
      expectScores(kBest(graph, 50, { distinct: false }), all.slice(0, 50));
      const best = kBest(graph, 50);
      expectScores(best, distinct(all).slice(0, 50));
      for (const { score, words, labels, edges } of best) {
        expect(words).toEqual(labels);
        expect(sum(edges.map((edge) => graph.weights[edge]))).toBeCloseTo(score, 9);
      }
    }),
  );
});

test("slots place the tails' words", () => {
  const builder = new HypergraphBuilder();
  const [left, right, goal] = [builder.addNode(), builder.addNode(), builder.addNode()];
  builder.addEdge([], left, 0, 0);
  builder.addEdge([], right, 0, 1);
  builder.addEdge([left, right], goal, 0, 2);
  const symbols = [[10, 11], [20], [tailSlot(1), 30, tailSlot(0)]];
  const [best] = kBest(builder.build(goal), 1, { wordsOf: (label) => symbols[label] });
  expect(best.words).toEqual([20, 30, 10, 11]);
});

test('a deep lattice with 2^20000 paths for each word sequence gives its two sequences', () => {
  const builder = new HypergraphBuilder();
  let node = builder.addStart();
  for (let step = 0; step < 20_000; step++) {
    const next = builder.addNode();
    builder.addArc(node, next, 0, 1);
    builder.addArc(node, next, -0.001, 1);
    if (step === 0) builder.addArc(node, next, -50, 2);
    node = next;
  }
  expect(kBest(builder.build(node), 3).map(({ score }) => score)).toEqual([0, -50]);
});
