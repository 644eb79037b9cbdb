import { PairMap } from '@noisy-channel/core';
import { goalOf, NO_LABEL, type Hypergraph } from './hypergraph.js';
import { inside } from './inside-outside.js';
import { VITERBI, type Values } from './semirings.js';
import { LABEL_IS_WORD, Yields, type WordsOf } from './yields.js';

export interface Derivation {
  readonly score: number;
  readonly words: number[];
  /** Each edge follows those of its tails, so a lattice's run from start to goal. */
  readonly edges: number[];
  /** The labels of `edges`, without {@link NO_LABEL}. */
  readonly labels: number[];
}

export interface KBestOptions {
  /** By default a label is a word. */
  wordsOf?: WordsOf;
  /** Whether to give only the best derivation of each word sequence. The default is true. */
  distinct?: boolean;
}

/** An edge, with the rank of the derivation that it takes from each tail. */
interface Candidate {
  readonly edge: number;
  readonly ranks: readonly number[];
  readonly score: number;
  /** Its number in {@link Yields}, once it has been taken. */
  sequence: number;
}

interface Ranking {
  readonly found: Candidate[];
  /** Best last. A node gains a candidate or two for each one taken, so sorted insertion does. */
  readonly waiting: Candidate[];
  /** The candidate taken last, until its successors are among those waiting. */
  taken: Candidate | undefined;
}

/** The derivations of the goal, best first, each worked out only when it is asked for. */
export function* derivations(graph: Hypergraph, options: KBestOptions = {}): Generator<Derivation> {
  const ranker = new Ranker(graph, options.wordsOf ?? LABEL_IS_WORD, options.distinct ?? true);
  for (let rank = 0; ranker.reach(goalOf(graph), rank); rank++) yield ranker.derivation(rank);
}

/** The first `count` of {@link derivations}, or as many as there are. */
export function kBest(graph: Hypergraph, count: number, options: KBestOptions = {}): Derivation[] {
  const best: Derivation[] = [];
  if (count < 1) return best;
  for (const derivation of derivations(graph, options)) {
    if (best.push(derivation) >= count) break;
  }
  return best;
}

/**
 * Huang and Chiang's lazy k-best algorithm. Repeated word sequences are dropped at every node, not
 * only at the goal, where there can be exponentially many. It keeps its own stack, as a lattice can
 * be deeper than the call stack.
 */
class Ranker {
  private readonly best: Values<number>;
  private readonly rankings: (Ranking | undefined)[];
  private readonly yields: Yields = new Yields();
  private readonly seen: PairMap = new PairMap();
  /** Pairs of a node and the rank that is wanted of it. */
  private readonly wanted: number[] = [];

  constructor(
    private readonly graph: Hypergraph,
    private readonly wordsOf: WordsOf,
    private readonly distinct: boolean,
  ) {
    this.best = inside(graph, VITERBI);
    this.rankings = new Array<Ranking | undefined>(graph.nodeCount).fill(undefined);
  }

  /** Works out the node's derivation of that rank; false if it has too few. */
  reach(target: number, rank: number): boolean {
    const { wanted } = this;
    wanted.push(target, rank);
    while (wanted.length > 0) {
      const node = wanted[wanted.length - 2];
      if (this.isSettled(node, wanted[wanted.length - 1])) wanted.length -= 2;
      else this.advance(node);
    }
    return rank < this.ranking(target).found.length;
  }

  derivation(rank: number): Derivation {
    const top = this.ranking(goalOf(this.graph)).found[rank];
    const edges: number[] = [];
    const stack = [top];
    for (let next = stack.pop(); next; next = stack.pop()) {
      edges.push(next.edge);
      for (let index = 0; index < next.ranks.length; index++) stack.push(this.part(next, index));
    }
    edges.reverse();
    const labels = edges.map((edge) => this.graph.labels[edge]).filter((at) => at !== NO_LABEL);
    return { score: top.score, words: this.yields.words(top.sequence), edges, labels };
  }

  private isSettled(node: number, rank: number): boolean {
    const { found, waiting, taken } = this.ranking(node);
    return rank < found.length || (waiting.length === 0 && !taken);
  }

  /** Takes one step towards the node's next derivation, or asks a tail for what that needs. */
  private advance(node: number): void {
    const ranking = this.ranking(node);
    const { taken, waiting } = ranking;
    if (taken) {
      if (!this.tailsAreSettled(taken, firstToRaise(taken), 1)) return;
      this.addSuccessors(taken, waiting);
      ranking.taken = undefined;
      return;
    }
    const next = waiting[waiting.length - 1];
    if (!this.tailsAreSettled(next, 0, 0)) return;
    ranking.taken = waiting.pop();
    const label = this.graph.labels[next.edge];
    next.sequence = this.yields.combine(
      label === NO_LABEL ? [] : this.wordsOf(label),
      next.ranks.map((_, index) => this.part(next, index).sequence),
    );
    const count = this.seen.size;
    if (!this.distinct || this.seen.getOrAdd(node, next.sequence, count) === count) {
      ranking.found.push(next);
    }
  }

  private tailsAreSettled({ edge, ranks }: Candidate, from: number, raise: number): boolean {
    for (let index = from; index < ranks.length; index++) {
      const tail = this.tail(edge, index);
      if (this.isSettled(tail, ranks[index] + raise)) continue;
      this.wanted.push(tail, ranks[index] + raise);
      return false;
    }
    return true;
  }

  private addSuccessors(taken: Candidate, waiting: Candidate[]): void {
    const { edge, ranks } = taken;
    for (let index = firstToRaise(taken); index < ranks.length; index++) {
      const { found } = this.ranking(this.tail(edge, index));
      const rank = ranks[index] + 1;
      if (rank >= found.length) continue;
      const score = taken.score + (found[rank].score - found[rank - 1].score);
      insert(waiting, { edge, ranks: ranks.with(index, rank), score, sequence: 0 });
    }
  }

  private ranking(node: number): Ranking {
    return (this.rankings[node] ??= {
      found: [],
      waiting: this.bestOfEach(node),
      taken: undefined,
    });
  }

  private bestOfEach(node: number): Candidate[] {
    const { firstEdge, firstTail, tails, weights } = this.graph;
    const candidates: Candidate[] = [];
    for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
      const ranks: number[] = [];
      let score = weights[edge];
      for (let at = firstTail[edge]; at < firstTail[edge + 1]; at++) {
        score += this.best[tails[at]];
        ranks.push(0);
      }
      if (score > -Infinity) candidates.push({ edge, ranks, score, sequence: 0 });
    }
    return candidates.sort((first, second) => first.score - second.score);
  }

  private tail(edge: number, index: number): number {
    return this.graph.tails[this.graph.firstTail[edge] + index];
  }

  private part({ edge, ranks }: Candidate, index: number): Candidate {
    return this.ranking(this.tail(edge, index)).found[ranks[index]];
  }
}

/** Raising only the last raised rank and those after it reaches each combination once. */
function firstToRaise({ ranks }: Candidate): number {
  let index = ranks.length - 1;
  while (index > 0 && ranks[index] === 0) index--;
  return Math.max(index, 0);
}

function insert(waiting: Candidate[], candidate: Candidate): void {
  let at = waiting.length;
  for (; at > 0 && waiting[at - 1].score > candidate.score; at--) waiting[at] = waiting[at - 1];
  waiting[at] = candidate;
}
