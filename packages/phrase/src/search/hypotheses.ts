import { FloatList, IntList, PairMap, withRoom } from '@noisy-channel/core';
import { HypergraphBuilder, type Hypergraph } from '@noisy-channel/decode';
import { COMPLETE, type Moves } from './moves.js';
import { BEGINNING, type OptionTable } from './option-table.js';
import { forwardIndex, ORIENTATIONS } from './reordering.js';

/**
 * A hypothesis has a row of this many cells in each array. The first are its slots, one for each
 * orientation, and the last holds what belongs to it as a whole.
 */
const ROW = 4;
const OWN = 3;

/**
 * The partial translations of one beam search, recombined as far as is exact.
 *
 * The last phrase's forward reordering score depends on the next phrase, which in Moses keeps apart
 * hypotheses that differ in nothing else. Here they are one, with a slot for each orientation that
 * holds the best of them with that score already added.
 */
export class Hypotheses {
  count: number = 0;
  /** Where the open stack begins, and the best merit in it. */
  firstOfStack: number = 0;
  bestMerit: number = -Infinity;
  /** Each slot's score; the merit. */
  private scores: Float64Array = new Float64Array(ROW);
  /** Each slot's last option; the coverage. */
  private lastOptions: Int32Array = new Int32Array(ROW);
  /** The slot before each slot; the language models' state. */
  private parents: Int32Array = new Int32Array(ROW);
  /** The hypotheses of the open stack, by place and context. */
  private readonly recombined: PairMap = new PairMap();
  /** Every extension, if they are kept: the slot that it left, its hypothesis and its option. */
  private readonly arcs: IntList = new IntList();
  private readonly arcScores: FloatList = new FloatList();
  /** Each slot's node in the lattice, or -1. */
  private nodes: Int32Array = new Int32Array(0);
  private readonly builder: HypergraphBuilder = new HypergraphBuilder();
  private keepsArcs: boolean = false;

  constructor(private readonly options: OptionTable) {}

  /** The estimate of the best whole translation through it. */
  meritOf(hypothesis: number): number {
    return this.scores[ROW * hypothesis + OWN];
  }

  /** Its best score if the next phrase has this orientation. */
  scoreOf(hypothesis: number, orientation: number): number {
    return this.scores[ROW * hypothesis + orientation];
  }

  coverageOf(hypothesis: number): number {
    return this.lastOptions[ROW * hypothesis + OWN];
  }

  contextOf(hypothesis: number): number {
    return this.parents[ROW * hypothesis + OWN];
  }

  /** One of the spans that it ends with. They all lie alike to any span that can follow. */
  lastSpanOf(hypothesis: number): number {
    return this.options.spans.values[this.lastOptions[ROW * hypothesis]];
  }

  /** Leaves just the empty hypothesis. */
  reset(coverage: number, context: number, keepsArcs: boolean): void {
    this.count = this.firstOfStack = this.bestMerit = 0;
    this.keepsArcs = keepsArcs;
    this.arcs.length = this.arcScores.length = 0;
    this.add(coverage, context);
    this.scores.fill(0, 0, ROW);
    this.lastOptions[0] = BEGINNING;
  }

  /** From now on, `find` makes hypotheses that cover one more word: at most `size` of them. */
  openStack(size: number): void {
    const cells = ROW * (this.count + size);
    this.scores = withRoom(this.scores, cells);
    this.lastOptions = withRoom(this.lastOptions, cells);
    this.parents = withRoom(this.parents, cells);
    this.firstOfStack = this.count;
    this.bestMerit = -Infinity;
    this.recombined.clear();
  }

  /** The hypothesis that a move leads to, with at least this merit. `extend` must reach it next. */
  find(moves: Moves, move: number, context: number, merit: number): number {
    const hypothesis = this.recombined.getOrAdd(moves.placeOf(move), context, this.count);
    if (hypothesis === this.count) this.add(moves.results[move], context);
    if (merit > this.meritOf(hypothesis)) this.scores[ROW * hypothesis + OWN] = merit;
    if (merit > this.bestMerit) this.bestMerit = merit;
    return hypothesis;
  }

  /** Follows `parent` with an option, which scores `weight` before its forward reordering score. */
  extend(
    parent: number,
    orientation: number,
    hypothesis: number,
    option: number,
    weight: number,
  ): void {
    const { scores } = this;
    const from = ROW * parent + orientation;
    if (this.keepsArcs) this.keepArc(from, hypothesis, option, weight);
    for (let next = 0; next < ORIENTATIONS; next++) {
      const slot = ROW * hypothesis + next;
      const score = scores[from] + weight + this.forward(hypothesis, option, next);
      if (score <= scores[slot]) continue;
      scores[slot] = score;
      this.lastOptions[slot] = option;
      this.parents[slot] = from;
    }
  }

  /** The options of the best complete translation, in its order. */
  bestPath(): number[] {
    const path: number[] = [];
    for (let slot = ROW * (this.count - 1); slot >= ROW; slot = this.parents[slot]) {
      path.push(this.lastOptions[slot]);
    }
    return path.reverse();
  }

  /** The kept arcs that lead to a complete translation, labelled with their options. */
  lattice(): Hypergraph {
    const { builder } = this;
    const arcs = this.arcs.values;
    const goal = ROW * (this.count - 1);
    const nodes = (this.nodes = withRoom(this.nodes, goal + ROW).fill(-1, 0, goal + ROW));
    builder.clear();
    nodes[goal] = builder.addNode();
    nodes.fill(builder.addStart(), 0, ORIENTATIONS);
    for (let arc = this.arcScores.length - 1; arc >= 0; arc--) {
      const from = arcs[3 * arc];
      const hypothesis = arcs[3 * arc + 1];
      const option = arcs[3 * arc + 2];
      for (let next = 0; next < ORIENTATIONS; next++) {
        const head = nodes[ROW * hypothesis + next];
        if (head < 0) continue;
        if (nodes[from] < 0) nodes[from] = builder.addNode();
        const weight = this.arcScores.values[arc] + this.forward(hypothesis, option, next);
        builder.addArc(nodes[from], head, weight, option);
      }
    }
    return builder.build(nodes[goal]);
  }

  private keepArc(from: number, hypothesis: number, option: number, weight: number): void {
    this.arcs.push(from);
    this.arcs.push(hypothesis);
    this.arcs.push(option);
    this.arcScores.push(weight);
  }

  private forward(hypothesis: number, option: number, orientation: number): number {
    if (this.coverageOf(hypothesis) === COMPLETE) return 0;
    return this.options.reordering[forwardIndex(option, orientation)];
  }

  private add(coverage: number, context: number): void {
    const row = ROW * this.count++;
    for (let cell = row; cell < row + ROW; cell++) this.scores[cell] = -Infinity;
    this.lastOptions[row + OWN] = coverage;
    this.parents[row + OWN] = context;
  }
}
