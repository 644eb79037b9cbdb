import { goalOf, HypergraphBuilder, type Hypergraph } from './hypergraph.js';
import { insideOutside } from './inside-outside.js';
import { VITERBI } from './semirings.js';

/** Sums taken in different orders differ by less than this share of their size. */
const ROUNDING = 1e-10;

/**
 * For each edge, how far the best derivation through it falls below the best of all. It is exactly
 * 0 along the best derivation, and infinite for an edge that no derivation uses.
 */
export function edgeSlacks(graph: Hypergraph): Float64Array {
  const { total, marginals } = insideOutside(graph, VITERBI);
  const slacks = new Float64Array(graph.edgeCount);
  if (total === -Infinity) return slacks.fill(Infinity);
  const floor = total - ROUNDING * (1 + Math.abs(total));
  for (let edge = 0; edge < graph.edgeCount; edge++) {
    slacks[edge] = Math.max(0, floor - marginals[edge]);
  }
  return slacks;
}

/** Keeps just the edges of the derivations that score within `beam` of the best. */
export function prune(graph: Hypergraph, beam: number): Hypergraph {
  const { firstEdge, firstTail, tails, weights, labels, contextWeights } = graph;
  const slacks = edgeSlacks(graph);
  const builder = new HypergraphBuilder();
  for (let node = 0; node < graph.nodeCount; node++) {
    builder.addNode(graph.tags[node]);
    for (let edge = firstEdge[node + 1] - 1; edge >= firstEdge[node]; edge--) {
      if (slacks[edge] > beam || slacks[edge] === Infinity) continue;
      const own = tails.subarray(firstTail[edge], firstTail[edge + 1]);
      builder.addEdge(own, node, weights[edge], labels[edge], contextWeights[edge]);
    }
  }
  return builder.build(goalOf(graph));
}
