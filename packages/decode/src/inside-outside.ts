import { goalOf, type Hypergraph } from './hypergraph.js';
import { logSemiring, type Semiring, type Values } from './semirings.js';

export interface InsideOutside<T> {
  /** The sum over all derivations of the goal. */
  readonly total: T;
  /** For each node, the sum over its own derivations. */
  readonly inside: Values<T>;
  /** For each node, the sum over the ways to complete it to the goal. */
  readonly outside: Values<T>;
  /** For each edge, the sum over the derivations that use it: with Viterbi, its max-marginal. */
  readonly marginals: Values<T>;
}

/** For each node, the semiring's sum over its derivations. */
export function inside<T>(graph: Hypergraph, semiring: Semiring<T>): Values<T> {
  const { firstEdge, firstTail, tails, weights } = graph;
  const values = semiring.zeros(graph.nodeCount);
  for (let node = 0; node < graph.nodeCount; node++) {
    for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
      let product = semiring.ofEdge(weights[edge], edge);
      for (let at = firstTail[edge]; at < firstTail[edge + 1]; at++) {
        product = semiring.times(product, values[tails[at]]);
      }
      values[node] = semiring.plus(values[node], product);
    }
  }
  return values;
}

export function insideOutside<T>(graph: Hypergraph, semiring: Semiring<T>): InsideOutside<T> {
  const { firstEdge, firstTail, tails, weights } = graph;
  const below = inside(graph, semiring);
  const outside = semiring.zeros(graph.nodeCount);
  const marginals = semiring.zeros(graph.edgeCount);
  outside[goalOf(graph)] = semiring.one;
  for (let node = goalOf(graph); node >= 0; node--) {
    for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
      const end = firstTail[edge + 1];
      let product = semiring.times(outside[node], semiring.ofEdge(weights[edge], edge));
      for (let at = firstTail[edge]; at < end; at++) {
        let around = product;
        for (let later = at + 1; later < end; later++) {
          around = semiring.times(around, below[tails[later]]);
        }
        outside[tails[at]] = semiring.plus(outside[tails[at]], around);
        product = semiring.times(product, below[tails[at]]);
      }
      marginals[edge] = product;
    }
  }
  return { total: below[goalOf(graph)], inside: below, outside, marginals };
}

/**
 * How often a derivation is expected to use each edge, when derivations are drawn in proportion to
 * exp(scale × score). In a lattice that is the edge's probability.
 */
export function edgePosteriors(
  graph: Hypergraph,
  scale: number = 1,
): { logTotal: number; posteriors: Float64Array } {
  const { total, marginals } = insideOutside(graph, logSemiring(scale));
  const posteriors = new Float64Array(graph.edgeCount);
  if (total > -Infinity) {
    for (let edge = 0; edge < graph.edgeCount; edge++) {
      posteriors[edge] = Math.exp(marginals[edge] - total);
    }
  }
  return { logTotal: total, posteriors };
}
