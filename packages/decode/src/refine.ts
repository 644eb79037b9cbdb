import { FloatList, IntList, PairMap } from '@noisy-channel/core';
import { EdgeScorer, type ContextModel } from './context-model.js';
import { goalOf, HypergraphBuilder, tailOf, type Hypergraph } from './hypergraph.js';
import { edgeSlacks } from './prune.js';

export interface RefineOptions {
  /**
   * Follows only the edges whose max-marginal is within this of the best path, and from each node
   * only the states that keep them so. The default, infinity, refines exactly.
   */
  beam?: number;
  /** Polled often. Once it is true, the result is a lattice without paths. */
  shouldStop?: () => boolean;
}

/**
 * Splits a lattice's nodes by the model's states, and puts the model's scores in place of the
 * edges' context weights. Labels and tags carry over.
 */
export function refine(
  lattice: Hypergraph,
  model: ContextModel,
  { beam = Infinity, shouldStop }: RefineOptions = {},
): Hypergraph {
  const refinement = new Refinement(lattice, model, beam);
  for (let node = 0; node < lattice.nodeCount; node++) {
    if (shouldStop?.()) break;
    refinement.split(node);
  }
  return refinement.build();
}

/** Prunes and refines with each model in turn: give them from the shortest context to the longest. */
export function coarseToFine(
  lattice: Hypergraph,
  passes: readonly { model: ContextModel; beam: number }[],
  shouldStop?: () => boolean,
): Hypergraph {
  return passes.reduce(
    (coarse, { model, beam }) => refine(coarse, model, { beam, shouldStop }),
    lattice,
  );
}

class Refinement {
  private readonly builder: HypergraphBuilder = new HypergraphBuilder();
  private readonly scorer: EdgeScorer;
  private readonly slacks: Float64Array;
  /** The fine nodes of a coarse node run from `firstFine[node]` up to `firstFine[node + 1]`. */
  private readonly firstFine: Int32Array;
  /** For each coarse node, the best score among its fine nodes. */
  private readonly best: Float64Array;
  private readonly fineNodes: PairMap = new PairMap();
  private readonly states: IntList = new IntList();
  private readonly scores: FloatList = new FloatList();

  constructor(
    private readonly lattice: Hypergraph,
    private readonly model: ContextModel,
    private readonly beam: number,
  ) {
    this.scorer = new EdgeScorer(model);
    this.slacks = edgeSlacks(lattice);
    this.firstFine = new Int32Array(lattice.nodeCount + 1);
    this.best = new Float64Array(lattice.nodeCount).fill(-Infinity);
  }

  split(node: number): void {
    const { lattice, slacks, firstFine } = this;
    this.fineNodes.clear();
    for (let edge = lattice.firstEdge[node]; edge < lattice.firstEdge[node + 1]; edge++) {
      if (slacks[edge] > this.beam || slacks[edge] === Infinity) continue;
      const tail = tailOf(lattice, edge);
      if (tail < 0) {
        this.follow(-1, edge, node);
        continue;
      }
      // Measured from the tail's own best, since fine scores drift away from coarse ones.
      const floor = this.best[tail] - (this.beam - slacks[edge]);
      for (let fine = firstFine[tail]; fine < firstFine[tail + 1]; fine++) {
        if (this.scores.values[fine] >= floor) this.follow(fine, edge, node);
      }
    }
    firstFine[node + 1] = this.builder.nodeCount;
  }

  build(): Hypergraph {
    const { builder } = this;
    const reached = this.best[goalOf(this.lattice)] > -Infinity;
    return builder.build(reached ? builder.nodeCount - 1 : builder.addNode());
  }

  private follow(from: number, edge: number, node: number): void {
    const { lattice, builder, scorer, scores } = this;
    const label = lattice.labels[edge];
    const state = from < 0 ? this.model.start : this.states.values[from];
    const contextWeight = scorer.score(state, label, node === goalOf(lattice));
    const weight = lattice.weights[edge] - lattice.contextWeights[edge] + contextWeight;
    const score = from < 0 ? weight : scores.values[from] + weight;
    const head = this.fineNodes.getOrAdd(scorer.next, 0, builder.nodeCount);
    if (head === builder.nodeCount) {
      builder.addNode(lattice.tags[node]);
      this.states.push(scorer.next);
      scores.push(score);
    } else if (score > scores.values[head]) scores.values[head] = score;
    if (score > this.best[node]) this.best[node] = score;
    if (from < 0) builder.addEdge([], head, weight, label, contextWeight);
    else builder.addArc(from, head, weight, label, contextWeight);
  }
}
