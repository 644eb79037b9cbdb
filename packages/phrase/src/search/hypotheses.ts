import { FloatList, IntList, PairMap, withRoom } from '@noisy-channel/core';
import { HypergraphBuilder, type Hypergraph } from '@noisy-channel/decode';
import { COMPLETE, type Coverages } from './coverages.js';
import { BEGINNING, type OptionTable } from './option-table.js';
import { forwardIndex, ORIENTATIONS } from './reordering.js';

/** Where a hypothesis keeps its best way to be followed in that orientation. */
export function slotOf(hypothesis: number, orientation: number): number {
  return ORIENTATIONS * hypothesis + orientation;
}

/**
 * The partial translations of one beam search, recombined as far as is exact.
 *
 * The last phrase's forward reordering score depends on the next phrase, which in Moses keeps apart
 * hypotheses that differ in nothing else. Here they are one, with a slot for each orientation that
 * holds the best of them with that score already added.
 */
export class Hypotheses {
  /** Where the open stack begins, and the best merit in it. */
  firstOfStack: number = 0;
  bestMerit: number = 0;
  /** Estimates of the best whole translation through each. */
  readonly merits: FloatList = new FloatList();
  readonly coverages: IntList = new IntList();
  /** One of the spans that it ends with. They all lie alike to any span that can follow. */
  readonly lastSpans: IntList = new IntList();
  readonly contexts: IntList = new IntList();
  /** For each slot: its score, its last option and the slot before. */
  readonly scores: FloatList = new FloatList();
  private readonly lastOptions: IntList = new IntList();
  private readonly parents: IntList = new IntList();
  /** The hypotheses of the open stack, by place and context. */
  private readonly recombined: PairMap = new PairMap();
  /** Every extension, if they are kept: the slot that it left, its hypothesis and its option. */
  private readonly arcs: IntList = new IntList();
  private readonly arcScores: FloatList = new FloatList();
  /** Each slot's node in the lattice, or -1. */
  private nodes: Int32Array = new Int32Array(0);
  private readonly builder: HypergraphBuilder = new HypergraphBuilder();
  private keepsArcs: boolean = false;

  constructor(
    private readonly options: OptionTable,
    private readonly moves: Coverages,
  ) {}

  get count(): number {
    return this.contexts.length;
  }

  /** Leaves just the empty hypothesis. */
  reset(context: number, keepsArcs: boolean): void {
    this.coverages.length = this.lastSpans.length = this.contexts.length = 0;
    this.scores.length = this.lastOptions.length = this.parents.length = 0;
    this.merits.length = this.firstOfStack = 0;
    this.keepsArcs = keepsArcs;
    this.arcs.length = this.arcScores.length = 0;
    this.add(this.moves.initial, BEGINNING, context);
    this.scores.values.fill(0, 0, ORIENTATIONS);
    this.merits.values[0] = this.bestMerit = 0;
  }

  /** From now on, `extend` makes hypotheses that cover one more word. */
  openStack(): void {
    this.firstOfStack = this.count;
    this.bestMerit = -Infinity;
    this.recombined.clear();
  }

  /** Follows `parent` with an option, which scores `own` before distortion and forward reordering. */
  extend(
    parent: number,
    orientation: number,
    move: number,
    option: number,
    context: number,
    own: number,
    merit: number,
  ): void {
    const { options, moves, scores, merits } = this;
    const span = moves.moveSpans.values[move];
    const hypothesis = this.recombined.getOrAdd(moves.placeOf(move), context, this.count);
    if (hypothesis === this.count) this.add(moves.moveResults.values[move], span, context);
    if (merit > merits.values[hypothesis]) merits.values[hypothesis] = merit;
    if (merit > this.bestMerit) this.bestMerit = merit;
    const from = slotOf(parent, orientation);
    const weight =
      own - options.distortionWeight * options.jump(this.lastSpans.values[parent], span);
    if (this.keepsArcs) this.keepArc(from, hypothesis, option, weight);
    for (let next = 0; next < ORIENTATIONS; next++) {
      const slot = slotOf(hypothesis, next);
      const score = scores.values[from] + weight + this.forward(hypothesis, option, next);
      if (score <= scores.values[slot]) continue;
      scores.values[slot] = score;
      this.lastOptions.values[slot] = option;
      this.parents.values[slot] = from;
    }
  }

  /** The options of the best complete translation, in its order. */
  bestPath(): number[] {
    const path: number[] = [];
    for (
      let slot = this.scores.length - 1;
      slot >= ORIENTATIONS;
      slot = this.parents.values[slot]
    ) {
      path.push(this.lastOptions.values[slot]);
    }
    return path.reverse();
  }

  /** The kept arcs that lead to a complete translation, labelled with their options. */
  lattice(): Hypergraph {
    const { builder } = this;
    const arcs = this.arcs.values;
    const goal = this.scores.length - 1;
    const nodes = (this.nodes = withRoom(this.nodes, goal + 1).fill(-1, 0, goal));
    builder.clear();
    nodes[goal] = builder.addNode();
    nodes.fill(builder.addStart(), 0, ORIENTATIONS);
    for (let arc = this.arcScores.length - 1; arc >= 0; arc--) {
      const from = arcs[3 * arc];
      const hypothesis = arcs[3 * arc + 1];
      const option = arcs[3 * arc + 2];
      for (let next = 0; next < ORIENTATIONS; next++) {
        const head = nodes[slotOf(hypothesis, next)];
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
    if (this.coverages.values[hypothesis] === COMPLETE) return 0;
    return this.options.reordering[forwardIndex(option, orientation)];
  }

  private add(coverage: number, span: number, context: number): void {
    this.coverages.push(coverage);
    this.lastSpans.push(span);
    this.contexts.push(context);
    this.merits.push(-Infinity);
    for (let orientation = 0; orientation < ORIENTATIONS; orientation++) {
      this.scores.push(-Infinity);
      this.lastOptions.push(BEGINNING);
      this.parents.push(0);
    }
  }
}
