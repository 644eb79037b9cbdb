import fc from 'fast-check';
import {
  COUNTING,
  edgePosteriors,
  expectationSemiring,
  HypergraphBuilder,
  insideOutside,
  prune,
  VITERBI,
} from './index.js';
import { enumerate, expectScores, graphs, sum } from './testing/graphs.js';

test('counts and max-marginals equal brute force', () => {
  fc.assert(
    fc.property(graphs(3), (graph) => {
      const all = enumerate(graph);
      expect(insideOutside(graph, COUNTING).total).toBe(BigInt(all.length));
      const { total, marginals } = insideOutside(graph, VITERBI);
      expect(total).toBeCloseTo(all[0]?.score ?? -Infinity, 9);
      for (let edge = 0; edge < graph.edgeCount; edge++) {
        const best = all.find(({ edges }) => edges.includes(edge));
        expect(marginals[edge]).toBeCloseTo(best?.score ?? -Infinity, 9);
      }
    }),
  );
});

test('posteriors and expectations equal brute force', () => {
  fc.assert(
    fc.property(graphs(3), fc.constantFrom(1, 0.1), (graph, scale) => {
      const all = enumerate(graph);
      const mass = sum(all.map(({ score }) => Math.exp(scale * score)));
      const meanOf = (valueOf: (edge: number) => number) =>
        sum(
          all.map(({ score, edges }) => (Math.exp(scale * score) / mass) * sum(edges.map(valueOf))),
        );
      const { logTotal, posteriors } = edgePosteriors(graph, scale);
      expect(logTotal).toBeCloseTo(Math.log(mass), 9);
      posteriors.forEach((posterior, edge) => {
        expect(posterior).toBeCloseTo(
          meanOf((other) => Number(other === edge)),
          9,
        );
      });
      const { total } = insideOutside(graph, expectationSemiring(Math.sin, scale));
      expect(total.mean).toBeCloseTo(meanOf(Math.sin), 9);
    }),
  );
});

test('pruning keeps the edges of the derivations within the beam, and no others', () => {
  fc.assert(
    fc.property(graphs(3), fc.constantFrom(0, 1, 3, Infinity), (graph, beam) => {
      const all = enumerate(graph);
      const within = all.filter(({ score }) => score >= all[0].score - beam - 1e-11);
      const pruned = prune(graph, beam);
      expect(pruned.edgeCount).toBe(new Set(within.flatMap(({ edges }) => edges)).size);
      expectScores(enumerate(pruned).slice(0, within.length), within);
    }),
  );
});

test('a cycle is refused', () => {
  const builder = new HypergraphBuilder();
  const [first, second] = [builder.addStart(), builder.addNode()];
  builder.addArc(first, second, 0);
  builder.addArc(second, first, 0);
  expect(() => builder.build(second)).toThrow('cycle');
});
