import { GOAL, type Arcs, type SearchSpace } from './a-star.js';
import { EdgeScorer, type ContextModel } from './context-model.js';
import { goalOf, tailOf, type Hypergraph } from './hypergraph.js';
import { insideOutside } from './inside-outside.js';
import { VITERBI, type Values } from './semirings.js';

/**
 * The paths of a lattice as `model` scores them, for A*. The lattice's own scores serve as the
 * heuristic, so its context weights must never fall below the model's: refining it with an
 * optimistic model sees to that. A place is a node of the lattice.
 */
export class LatticeSpace implements SearchSpace {
  /** One past the lattice's nodes: the tail of the edges that have none. */
  readonly startPlace: number;
  readonly startContext: number;
  private readonly scorer: EdgeScorer;
  private readonly outside: Values<number>;
  private readonly heads: Int32Array;
  /** The edges that leave a node form a chain, from its `firstOut` through `nextOut`. */
  private readonly firstOut: Int32Array;
  private readonly nextOut: Int32Array;

  constructor(
    private readonly lattice: Hypergraph,
    model: ContextModel,
  ) {
    this.startPlace = lattice.nodeCount;
    this.startContext = model.start;
    this.scorer = new EdgeScorer(model);
    this.outside = insideOutside(lattice, VITERBI).outside;
    this.heads = new Int32Array(lattice.edgeCount);
    this.firstOut = new Int32Array(lattice.nodeCount + 1).fill(-1);
    this.nextOut = new Int32Array(lattice.edgeCount);
    for (let node = 0; node < lattice.nodeCount; node++) {
      for (let edge = lattice.firstEdge[node]; edge < lattice.firstEdge[node + 1]; edge++) {
        const tail = tailOf(lattice, edge);
        const place = tail < 0 ? this.startPlace : tail;
        this.heads[edge] = node;
        this.nextOut[edge] = this.firstOut[place];
        this.firstOut[place] = edge;
      }
    }
  }

  expand(place: number, context: number, arcs: Arcs): void {
    const { lattice, scorer } = this;
    for (let edge = this.firstOut[place]; edge >= 0; edge = this.nextOut[edge]) {
      const head = this.heads[edge];
      const heuristic = this.outside[head];
      if (lattice.weights[edge] + heuristic < arcs.floor) continue;
      const label = lattice.labels[edge];
      const entersGoal = head === goalOf(lattice);
      const contextWeight = scorer.score(context, label, entersGoal);
      const weight = lattice.weights[edge] - lattice.contextWeights[edge] + contextWeight;
      arcs.add(entersGoal ? GOAL : head, scorer.next, weight, label, heuristic);
    }
  }
}
