import { FloatList, IntList, PairMap } from '@noisy-channel/core';
import { HypergraphBuilder, type ContextModel, type Hypergraph } from '@noisy-channel/decode';
import { REORDERING_COLUMNS } from '../table/table-arrays.js';
import { COMPLETE, type Coverages } from './coverages.js';
import { EXITS, FutureScores, spanIndex } from './future-scores.js';
import { BEGINNING, type OptionTable } from './option-table.js';
import { FORWARD, orientationOf } from './reordering.js';
import { MAX_HYPOTHESES, tooManyHypotheses } from './settings.js';

export interface Pruning {
  /** The most candidates that are scored for a stack. */
  limit: number;
  /** How far a candidate's estimate may fall below the stack's best. */
  width: number;
}

/** The pairs of a hypothesis and a move that lead into one stack. Each offers a span's options. */
class Rows {
  readonly hypotheses: IntList = new IntList();
  readonly moves: IntList = new IntList();
  readonly orientations: IntList = new IntList();
  /** The weighted distortion, with the forward reordering score of the hypothesis' last phrase. */
  readonly steps: FloatList = new FloatList();
  /** The best estimate of a whole translation through any of the rows. */
  top: number = -Infinity;

  clear(): void {
    this.hypotheses.length = this.moves.length = this.orientations.length = this.steps.length = 0;
    this.top = -Infinity;
  }
}

/** The limit is applied with a histogram of this many steps across the width. */
const BINS = 64;

/**
 * Beam search with a stack for each number of translated words.
 *
 * Asking the language models is what costs, so a stack first estimates all its candidates without
 * them, and scores only the best. That selects what cube pruning's queue aims at, but in plain
 * loops, with each hypothesis' look-ups side by side.
 */
export class BeamSearch {
  private readonly futures: FutureScores;
  /** Indexed by stack, modulo their number: no phrase reaches further ahead. */
  private readonly rows: Rows[] = [];

  private readonly hypothesisCoverages: IntList = new IntList();
  private readonly lastOptions: IntList = new IntList();
  private readonly contexts: IntList = new IntList();
  private readonly parents: IntList = new IntList();
  private readonly scores: FloatList = new FloatList();
  /** The hypotheses of the stack being filled, by all that their future depends on. */
  private readonly recombined: PairMap = new PairMap();
  private readonly places: PairMap = new PairMap();

  /** Row, option and bin of each, in turn. */
  private readonly candidates: IntList = new IntList();
  private readonly histogram: Int32Array = new Int32Array(BINS + 1);
  /** Its nodes are numbered as the hypotheses are. */
  private readonly builder: HypergraphBuilder = new HypergraphBuilder();
  private keepsLattice: boolean = false;
  private readonly distortionWeight: number;
  private readonly hasReordering: boolean;

  constructor(
    private readonly options: OptionTable,
    private readonly coverages: Coverages,
  ) {
    const { weights, offsets } = options.system;
    this.futures = new FutureScores(options, coverages);
    this.distortionWeight = weights[offsets.distortion];
    this.hasReordering = offsets.reordering >= 0;
  }

  /** Searches the sentence that the option table holds. False if it was stopped. */
  run(
    model: ContextModel,
    pruning: Pruning,
    keepsLattice: boolean,
    shouldStop: () => boolean,
  ): boolean {
    const { length } = this.options;
    this.reset(model, keepsLattice);
    for (let stack = 0, first = 0; stack < length; stack++) {
      if (shouldStop()) return false;
      const end = this.scores.length;
      if (end > MAX_HYPOTHESES) throw tooManyHypotheses(length);
      for (; first < end; first++) this.addRows(first, stack, pruning.width);
      this.fill(stack + 1, model, pruning);
    }
    return true;
  }

  /** The options of the best translation, in its order. */
  bestPath(): number[] {
    const path: number[] = [];
    for (let at = this.scores.length - 1; at > 0; at = this.parents.values[at]) {
      path.push(this.lastOptions.values[at]);
    }
    return path.reverse();
  }

  /** Everything that was scored and led to a translation. Labels are options, and tags stacks. */
  lattice(): Hypergraph {
    return this.builder.build(this.scores.length - 1);
  }

  private reset(model: ContextModel, keepsLattice: boolean): void {
    this.coverages.reset();
    this.futures.reset();
    while (this.rows.length <= this.options.longestSpan) this.rows.push(new Rows());
    for (const rows of this.rows) rows.clear();
    this.hypothesisCoverages.length = this.lastOptions.length = this.contexts.length = 0;
    this.parents.length = this.scores.length = 0;
    this.addHypothesis(this.coverages.initial, model.start);
    this.scores.values[0] = 0;
    this.keepsLattice = keepsLattice;
    this.builder.clear();
    this.builder.addStart();
  }

  private addRows(hypothesis: number, stack: number, width: number): void {
    const { options, coverages, futures } = this;
    const starts = options.starts.values;
    const ends = options.ends.values;
    const last = this.lastOptions.values[hypothesis];
    const lastSpan = options.spans.values[last];
    const forward = REORDERING_COLUMNS * last + FORWARD;
    const score = this.scores.values[hypothesis];
    const coverage = this.hypothesisCoverages.values[hypothesis];
    const firstMove = coverages.firstMove(coverage);
    futures.update();
    for (let move = firstMove; move < coverages.endMove(coverage); move++) {
      const span = coverages.moveSpans.values[move];
      const jump = Math.abs(starts[span] - ends[lastSpan]);
      if (jump > coverages.limit) continue;
      const orientation = orientationOf(starts[lastSpan], ends[lastSpan], starts[span], ends[span]);
      const step = options.reordering.values[forward + orientation] - this.distortionWeight * jump;
      const best = futures.spanScores[spanIndex(span, orientation, futures.moveExits[move])];
      const estimate = score + step + futures.moveScores.values[move] + best;
      const rows = this.rows[(stack + ends[span] - starts[span]) % this.rows.length];
      if (estimate < rows.top - width) continue;
      if (estimate > rows.top) rows.top = estimate;
      rows.hypotheses.push(hypothesis);
      rows.moves.push(move);
      rows.orientations.push(orientation);
      rows.steps.push(step);
    }
  }

  private fill(stack: number, model: ContextModel, { limit, width }: Pruning): void {
    const rows = this.rows[stack % this.rows.length];
    this.listCandidates(rows, width);
    let lastBin = 0;
    let room = limit;
    while (lastBin < BINS && this.histogram[lastBin] < room) room -= this.histogram[lastBin++];
    this.recombined.clear();
    this.places.clear();
    const candidates = this.candidates.values;
    for (let at = 0; at < this.candidates.length; at += 3) {
      const bin = candidates[at + 2];
      if (bin > lastBin || (bin === lastBin && room-- <= 0)) continue;
      this.extend(rows, candidates[at], candidates[at + 1], stack, model);
    }
    rows.clear();
  }

  private listCandidates(rows: Rows, width: number): void {
    const { options, futures, histogram, candidates } = this;
    const { optionScores, spanScores } = futures;
    const reordering = options.reordering.values;
    const firstOption = options.firstOption.values;
    const binsPerUnit = BINS / width;
    histogram.fill(0);
    candidates.length = 0;
    for (let row = 0; row < rows.moves.length; row++) {
      const move = rows.moves.values[row];
      const span = this.coverages.moveSpans.values[move];
      const orientation = rows.orientations.values[row];
      const exit = futures.moveExits[move];
      const score = this.scores.values[rows.hypotheses.values[row]];
      const needed = rows.top - (score + rows.steps.values[row] + futures.moveScores.values[move]);
      if (needed - spanScores[spanIndex(span, orientation, exit)] > width) continue;
      const list = candidates.reserve(3 * (firstOption[span + 1] - firstOption[span]));
      for (let option = firstOption[span]; option < firstOption[span + 1]; option++) {
        const backward = reordering[REORDERING_COLUMNS * option + orientation];
        const shortfall = needed - (optionScores[EXITS * option + exit] + backward);
        if (shortfall > width) continue;
        const bin = (shortfall * binsPerUnit) | 0;
        histogram[bin]++;
        list[candidates.length++] = row;
        list[candidates.length++] = option;
        list[candidates.length++] = bin;
      }
    }
  }

  private extend(
    rows: Rows,
    row: number,
    option: number,
    stack: number,
    model: ContextModel,
  ): void {
    const { options, scores, builder } = this;
    const parent = rows.hypotheses.values[row];
    const coverage = this.coverages.moveResults.values[rows.moves.values[row]];
    let contextWeight = model.step(this.contexts.values[parent], option);
    const context = coverage === COMPLETE ? 0 : model.next;
    if (coverage === COMPLETE) contextWeight += model.finish(model.next);
    const backward = REORDERING_COLUMNS * option + rows.orientations.values[row];
    const weight =
      rows.steps.values[row] +
      options.reordering.values[backward] +
      options.scores.values[option] +
      contextWeight;
    const hypothesis = this.recombined.getOrAdd(
      this.placeOf(coverage, option),
      context,
      scores.length,
    );
    if (hypothesis === scores.length) {
      this.addHypothesis(coverage, context);
      if (this.keepsLattice) builder.addNode(stack);
    }
    if (this.keepsLattice) builder.addArc(parent, hypothesis, weight, option, contextWeight);
    const score = scores.values[parent] + weight;
    if (score <= scores.values[hypothesis]) return;
    scores.values[hypothesis] = score;
    this.parents.values[hypothesis] = parent;
    this.lastOptions.values[hypothesis] = option;
  }

  /** Numbers the coverage together with what the next phrase's score needs of this one. */
  private placeOf(coverage: number, option: number): number {
    if (coverage === COMPLETE) return -1;
    const { spans, ends } = this.options;
    const last = this.hasReordering ? option : ends.values[spans.values[option]];
    return this.places.getOrAdd(coverage, last, this.places.size);
  }

  private addHypothesis(coverage: number, context: number): void {
    this.hypothesisCoverages.push(coverage);
    this.contexts.push(context);
    this.lastOptions.push(BEGINNING);
    this.parents.push(0);
    this.scores.push(-Infinity);
  }
}
