import { withRoom } from '@noisy-channel/core';

/** The label of an edge that stands for nothing, such as a lattice's first or a silence. */
export const NO_LABEL = -1;

/**
 * An acyclic hypergraph. An edge builds its head from any number of tails; a derivation starts at
 * edges without tails and ends at the goal. A lattice is a hypergraph whose edges have at most one.
 *
 * Nodes are numbered so that tails come before heads, and the goal is the last. It is plain data,
 * so it can be sent to a thread or kept as a job's shard state.
 */
export interface Hypergraph {
  readonly nodeCount: number;
  readonly edgeCount: number;
  /** Whatever the builder said of each node (a frame, a position); pruning and refining keep it. */
  readonly tags: Int32Array;
  /** The edges into `node` run from `firstEdge[node]` up to `firstEdge[node + 1]`. */
  readonly firstEdge: Int32Array;
  /** The tails of `edge` are `tails` from `firstTail[edge]` up to `firstTail[edge + 1]`. */
  readonly firstTail: Int32Array;
  readonly tails: Int32Array;
  /** Log-domain scores: they add up along a derivation, and higher is better. */
  readonly weights: Float64Array;
  /** The part of each weight that came from a language model, which refining replaces. */
  readonly contextWeights: Float64Array;
  /** What each edge stands for (a rule, a phrase, a word), in the task's own numbering. */
  readonly labels: Int32Array;
}

export function goalOf(graph: Hypergraph): number {
  return graph.nodeCount - 1;
}

/** The only tail of a lattice's edge, or -1 for an edge that starts a path. */
export function tailOf(lattice: Hypergraph, edge: number): number {
  const first = lattice.firstTail[edge];
  const arity = lattice.firstTail[edge + 1] - first;
  if (arity > 1) throw new RangeError(`a lattice is needed, but edge ${edge} has ${arity} tails`);
  return arity === 0 ? -1 : lattice.tails[first];
}

const NONE = -1;
const UNSEEN = -1;
const OPEN = -2;

/** Collects nodes and edges in any order. One builder can serve many searches: see `clear`. */
export class HypergraphBuilder {
  nodeCount: number = 0;
  edgeCount: number = 0;
  private tags: Int32Array = new Int32Array(16);
  /** A node's edges form a chain, from its latest through `earlierEdge`. */
  private latestEdge: Int32Array = new Int32Array(16);
  private earlierEdge: Int32Array = new Int32Array(16);
  private firstTail: Int32Array = new Int32Array(17);
  private tails: Int32Array = new Int32Array(16);
  private weights: Float64Array = new Float64Array(16);
  private contextWeights: Float64Array = new Float64Array(16);
  private labels: Int32Array = new Int32Array(16);

  /** Forgets everything but keeps the memory. */
  clear(): void {
    this.nodeCount = 0;
    this.edgeCount = 0;
  }

  addNode(tag: number = 0): number {
    const node = this.nodeCount++;
    if (node === this.tags.length) {
      this.tags = withRoom(this.tags, node + 1);
      this.latestEdge = withRoom(this.latestEdge, node + 1);
    }
    this.tags[node] = tag;
    this.latestEdge[node] = NONE;
    return node;
  }

  /** A node where a lattice's paths begin: it has one edge, without tails, label or weight. */
  addStart(tag: number = 0): number {
    const node = this.addNode(tag);
    this.beginEdge(node, 0, NO_LABEL, 0, 0);
    return node;
  }

  /** An edge with one tail. `weight` is its whole score, `contextWeight` included. */
  addArc(
    tail: number,
    head: number,
    weight: number,
    label: number = NO_LABEL,
    contextWeight: number = 0,
  ): void {
    const at = this.beginEdge(head, 1, label, weight, contextWeight);
    this.tails[at] = tail;
  }

  addEdge(
    tails: ArrayLike<number>,
    head: number,
    weight: number,
    label: number = NO_LABEL,
    contextWeight: number = 0,
  ): void {
    const at = this.beginEdge(head, tails.length, label, weight, contextWeight);
    for (let index = 0; index < tails.length; index++) this.tails[at + index] = tails[index];
  }

  /** The part of the graph that leads to `goal`, renumbered. The builder is left as it was. */
  build(goal: number): Hypergraph {
    const numbers = new Int32Array(this.nodeCount).fill(UNSEEN);
    const { order, edgeCount, tailCount } = this.sortFrom(goal, numbers);
    const graph = emptyGraph(order.length, edgeCount, tailCount);
    let edge = 0;
    let tail = 0;
    for (let node = 0; node < order.length; node++) {
      graph.tags[node] = this.tags[order[node]];
      for (let old = this.latestEdge[order[node]]; old !== NONE; old = this.earlierEdge[old]) {
        graph.weights[edge] = this.weights[old];
        graph.contextWeights[edge] = this.contextWeights[old];
        graph.labels[edge] = this.labels[old];
        for (let at = this.firstTail[old]; at < this.firstTail[old + 1]; at++) {
          graph.tails[tail++] = numbers[this.tails[at]];
        }
        graph.firstTail[++edge] = tail;
      }
      graph.firstEdge[node + 1] = edge;
    }
    return graph;
  }

  /** Depth first with a stack of its own, since a lattice can be deeper than the call stack. */
  private sortFrom(
    goal: number,
    numbers: Int32Array,
  ): { order: number[]; edgeCount: number; tailCount: number } {
    const { latestEdge, earlierEdge, firstTail, tails } = this;
    const order: number[] = [];
    let edgeCount = 0;
    let tailCount = 0;
    // A node stands on the stack as itself until it is opened, and then as its complement.
    const stack = [goal];
    for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
      if (node < 0) numbers[~node] = order.push(~node) - 1;
      if (node < 0 || numbers[node] >= 0) continue;
      if (numbers[node] === OPEN) throw new RangeError(`node ${node} lies on a cycle`);
      numbers[node] = OPEN;
      stack.push(~node);
      for (let edge = latestEdge[node]; edge !== NONE; edge = earlierEdge[edge]) {
        edgeCount++;
        for (let at = firstTail[edge]; at < firstTail[edge + 1]; at++) {
          tailCount++;
          if (numbers[tails[at]] < 0) stack.push(tails[at]);
        }
      }
    }
    return { order, edgeCount, tailCount };
  }

  /** Returns where in `tails` the edge's tails go. */
  private beginEdge(
    head: number,
    arity: number,
    label: number,
    weight: number,
    contextWeight: number,
  ): number {
    const edge = this.edgeCount++;
    if (edge === this.labels.length) this.growEdges();
    const at = this.firstTail[edge];
    if (at + arity > this.tails.length) this.tails = withRoom(this.tails, at + arity);
    this.firstTail[edge + 1] = at + arity;
    this.earlierEdge[edge] = this.latestEdge[head];
    this.latestEdge[head] = edge;
    this.weights[edge] = weight;
    this.contextWeights[edge] = contextWeight;
    this.labels[edge] = label;
    return at;
  }

  private growEdges(): void {
    const length = 2 * this.labels.length;
    this.labels = withRoom(this.labels, length);
    this.earlierEdge = withRoom(this.earlierEdge, length);
    this.weights = withRoom(this.weights, length);
    this.contextWeights = withRoom(this.contextWeights, length);
    this.firstTail = withRoom(this.firstTail, length + 1);
  }
}

function emptyGraph(nodeCount: number, edgeCount: number, tailCount: number): Hypergraph {
  return {
    nodeCount,
    edgeCount,
    tags: new Int32Array(nodeCount),
    firstEdge: new Int32Array(nodeCount + 1),
    firstTail: new Int32Array(edgeCount + 1),
    tails: new Int32Array(tailCount),
    weights: new Float64Array(edgeCount),
    contextWeights: new Float64Array(edgeCount),
    labels: new Int32Array(edgeCount),
  };
}
