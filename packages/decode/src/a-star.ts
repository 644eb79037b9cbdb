import { FloatList, IntList, MaxHeap, PairMap } from '@noisy-channel/core';
import { HypergraphBuilder, type Hypergraph } from './hypergraph.js';
import { kBest, type Derivation } from './k-best.js';
import type { WordsOf } from './yields.js';

/** The place where every complete path ends. */
export const GOAL = -1;

/**
 * An acyclic space, explored on demand. A hypothesis is a place (a node of a coarser search, a set
 * of words used) with a context (a language model's state): two 32-bit integers.
 */
export interface SearchSpace {
  readonly startPlace: number;
  readonly startContext: number;
  /** Offers every arc that leaves the hypothesis. */
  expand(place: number, context: number, arcs: Arcs): void;
}

export interface Arcs {
  /** An arc whose weight and heuristic sum to less is of no use, and need not be worked out. */
  readonly floor: number;
  /**
   * `heuristic` must be at least the score of any path from the new hypothesis to the goal. Arcs to
   * {@link GOAL} have the context 0 and the heuristic 0.
   */
  add(place: number, context: number, weight: number, label: number, heuristic: number): void;
}

export interface AStarOptions {
  /** How many distinct word sequences to find. The default is 1. */
  count?: number;
  wordsOf?: WordsOf;
  /** Paths below this score are not wanted: give the last score of `count` paths already known. */
  floor?: number;
  /** The most arcs to keep, at about 100 bytes each. The default is 2 million. */
  budget?: number;
  /** Polled often. Once it is true, the search ends as if its budget were spent. */
  shouldStop?: () => boolean;
}

export interface AStarResult {
  /** Best first. Out of budget there may be none. */
  readonly derivations: Derivation[];
  /** The lattice that the derivations' edges belong to. */
  readonly lattice: Hypergraph;
  /** Whether no other path beats the derivations, among those that reach the floor. */
  readonly optimal: boolean;
  /** No path scores more than this. */
  readonly upperBound: number;
}

const DEFAULT_BUDGET = 2_000_000;

export function aStar(space: SearchSpace, options: AStarOptions = {}): AStarResult {
  const { count = 1, wordsOf, floor = -Infinity, budget = DEFAULT_BUDGET, shouldStop } = options;
  const agenda = new Agenda(space, floor, count === 1);
  const mayGoOn = (): boolean => agenda.arcCount < budget && !shouldStop?.();
  while (agenda.bound > agenda.bestComplete && mayGoOn()) agenda.expandBest();
  for (;;) {
    const lattice = agenda.build();
    const derivations = kBest(lattice, count, { wordsOf });
    if (derivations.length === count) agenda.raiseFloor(derivations[count - 1].score);
    const optimal = agenda.isExhausted;
    if (optimal || !mayGoOn()) {
      const upperBound = Math.max(agenda.bound, agenda.bestComplete, floor);
      return { derivations, lattice, optimal, upperBound };
    }
    // Doubling the work between looks at the lattice keeps their total cost linear.
    const arcCount = 2 * agenda.arcCount;
    const hasMore = (): boolean => !agenda.isExhausted && agenda.arcCount < arcCount;
    do agenda.expandBest();
    while (hasMore() && mayGoOn());
  }
}

const GOAL_NODE = 0;

class Agenda implements Arcs {
  floor: number = -Infinity;
  private readonly builder: HypergraphBuilder = new HypergraphBuilder();
  private readonly nodes: PairMap = new PairMap();
  private readonly queue: MaxHeap = new MaxHeap();
  private readonly places: IntList = new IntList();
  private readonly contexts: IntList = new IntList();
  private readonly scores: FloatList = new FloatList();
  /** The score with which each node was last expanded. */
  private readonly expandedAt: FloatList = new FloatList();
  private current: number = 0;

  constructor(
    private readonly space: SearchSpace,
    private pathFloor: number,
    private readonly onlyBest: boolean,
  ) {
    this.nodeOf(GOAL, 0);
    const start = this.nodeOf(space.startPlace, space.startContext);
    this.builder.addEdge([], start, 0);
    this.scores.values[start] = 0;
    this.queue.push(start, Infinity);
  }

  get arcCount(): number {
    return this.builder.edgeCount;
  }

  get bestComplete(): number {
    return this.scores.values[GOAL_NODE];
  }

  /** The most that a path not yet in the lattice can score, if it reaches the floor. */
  get bound(): number {
    return this.queue.size > 0 ? this.queue.topPriority : -Infinity;
  }

  get isExhausted(): boolean {
    return this.bound <= Math.max(this.pathFloor, this.onlyBest ? this.bestComplete : -Infinity);
  }

  raiseFloor(score: number): void {
    this.pathFloor = Math.max(this.pathFloor, score);
  }

  expandBest(): void {
    const node = this.queue.pop();
    const score = this.scores.values[node];
    if (score <= this.expandedAt.values[node]) return;
    this.expandedAt.values[node] = score;
    this.current = node;
    this.floor = this.pathFloor - score;
    this.space.expand(this.places.values[node], this.contexts.values[node], this);
  }

  add(place: number, context: number, weight: number, label: number, heuristic: number): void {
    if (weight + heuristic < this.floor) return;
    const head = this.nodeOf(place, context);
    const score = this.scores.values[this.current] + weight;
    const isBetter = score > this.scores.values[head];
    if (isBetter || !this.onlyBest) this.builder.addArc(this.current, head, weight, label);
    if (!isBetter) return;
    this.scores.values[head] = score;
    if (head !== GOAL_NODE) this.queue.push(head, score + heuristic);
  }

  build(): Hypergraph {
    return this.builder.build(GOAL_NODE);
  }

  private nodeOf(place: number, context: number): number {
    const node = this.nodes.getOrAdd(place, context, this.builder.nodeCount);
    if (node === this.builder.nodeCount) {
      this.builder.addNode(place);
      this.places.push(place);
      this.contexts.push(context);
      this.scores.push(-Infinity);
      this.expandedAt.push(-Infinity);
    }
    return node;
  }
}
