import { Random } from '@noisy-channel/core';
import fc from 'fast-check';
import { goalOf, HypergraphBuilder, NO_LABEL, type Hypergraph } from '../index.js';

/** Small graphs with few labels, so that word sequences repeat, and with weights of both signs. */
export function graphs(maxArity: number): fc.Arbitrary<Hypergraph> {
  return fc.integer().map((seed) => {
    const random = new Random(seed);
    const builder = new HypergraphBuilder();
    const size = 1 + random.below(maxArity > 1 ? 4 : 8);
    const nodes = Array.from({ length: size }, (_, tag) => builder.addNode(tag));
    random.shuffle(nodes);
    nodes.forEach((head, rank) => {
      for (let count = random.below(10) && 1 + random.below(3); count > 0; count--) {
        const arity = rank && random.below(6) && 1 + random.below(rank > 2 ? 1 : maxArity);
        const tails = Array.from({ length: arity }, () => nodes[random.below(rank)]);
        builder.addEdge(tails, head, 1 - 4 * random.next(), random.below(4) - 1, -random.next());
      }
    });
    return builder.build(nodes[size - 1]);
  });
}

export interface Enumerated {
  score: number;
  edges: number[];
  labels: number[];
}

/** Every derivation, best first, by brute force. */
export function enumerate(graph: Hypergraph, node: number = goalOf(graph)): Enumerated[] {
  const all: number[][] = [];
  for (let edge = graph.firstEdge[node]; edge < graph.firstEdge[node + 1]; edge++) {
    let partial: number[][] = [[]];
    for (const tail of graph.tails.subarray(graph.firstTail[edge], graph.firstTail[edge + 1])) {
      const below = enumerate(graph, tail);
      partial = partial.flatMap((edges) => below.map((next) => [...edges, ...next.edges]));
    }
    for (const edges of partial) all.push([...edges, edge]);
  }
  return all
    .map((edges) => ({
      edges,
      score: sum(edges.map((edge) => graph.weights[edge])),
      labels: edges.map((edge) => graph.labels[edge]).filter((label) => label !== NO_LABEL),
    }))
    .sort((first, second) => second.score - first.score);
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The first of each label sequence. */
export function distinct<T extends { labels: number[] }>(sorted: T[]): T[] {
  const seen = new Set<string>();
  return sorted.filter(({ labels }) => !seen.has(`${labels}`) && seen.add(`${labels}`));
}

export function expectScores(actual: { score: number }[], expected: { score: number }[]): void {
  expect(actual).toHaveLength(expected.length);
  const errors = actual.map(({ score }, rank) => Math.abs(score - expected[rank].score));
  expect(errors.filter((error) => !(error < 1e-9))).toEqual([]);
}
