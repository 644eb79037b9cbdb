import { FloatList, IntList } from '@noisy-channel/core';
import { stepAll, Steps, type ContextModel } from '@noisy-channel/decode';
import { Hypotheses } from './hypotheses.js';
import { STOP, type Moves } from './moves.js';
import { optionIndex, spanIndex, type OptionEstimates } from './option-estimates.js';
import type { OptionTable } from './option-table.js';
import type { Pruning } from './pruning.js';
import { reorderingIndex } from './reordering.js';
import { MAX_HYPOTHESES, searchTooLarge } from './settings.js';

/** The pairs of a hypothesis and a move that lead into one stack. Each offers a span's options. */
class Rows {
  /** Hypothesis, orientation and move of each, in turn. */
  readonly fields: IntList = new IntList();
  /** The estimate of a whole translation through each, but for the option that it takes. */
  readonly estimates: FloatList = new FloatList();
  /** The best estimate through any of them, with its best option. */
  top: number = -Infinity;

  clear(): void {
    this.fields.length = this.estimates.length = 0;
    this.top = -Infinity;
  }
}

/** A gain is known only for the spans' best options, so the others are expected to get a part. */
const SHARE_OF_GAIN = 0.6;

/** The limit is applied with a histogram of this many steps across the width. */
const BINS = 64;
/** The most candidates that the language models get at once. */
const BATCH = 1024;

/** Loops poll `shouldStop` when their counter has none of these bits. */
const POLL_MASK = 4095;

/**
 * Beam search with a stack for each number of translated words.
 *
 * Asking the language models is what costs, so a stack first estimates all its candidates without
 * them, and scores only the best. That selects what cube pruning's queue aims at, but in plain
 * loops, and in batches whose cache misses overlap.
 */
export class BeamSearch {
  private readonly hypotheses: Hypotheses;
  /** Indexed by stack, modulo their number: no phrase reaches further ahead. */
  private readonly rows: Rows[] = [];
  /** Row, option and bin of each, in turn. */
  private readonly candidates: IntList = new IntList();
  private readonly histogram: Int32Array = new Int32Array(BINS + 1);
  private readonly steps: Steps = new Steps();

  constructor(
    private readonly options: OptionTable,
    private readonly estimates: OptionEstimates,
  ) {
    this.hypotheses = new Hypotheses(options);
  }

  /** Searches the sentence that the option table holds. The result lasts until the next run. */
  run(
    moves: Moves,
    model: ContextModel,
    pruning: Pruning,
    keepsArcs: boolean,
    shouldStop: () => boolean,
  ): Hypotheses | undefined {
    const { options, hypotheses } = this;
    hypotheses.reset(moves.initial, model.start, keepsArcs);
    while (this.rows.length <= options.longestSpan) this.rows.push(new Rows());
    for (const rows of this.rows) rows.clear();
    for (let stack = 0; stack < options.length; stack++) {
      if (!this.expandStack(stack, moves, pruning, shouldStop)) return undefined;
      const rows = this.rows[(stack + 1) % this.rows.length];
      this.listCandidates(rows, moves, pruning.width);
      const count = this.keepBest(pruning.limit);
      hypotheses.openStack(count);
      for (let first = 0; first < count; first += BATCH) {
        if (first > 0 && shouldStop()) return undefined;
        this.scoreCandidates(rows, first, Math.min(first + BATCH, count), model);
        this.extend(rows, first, moves, model, pruning.margin);
      }
      rows.clear();
    }
    return hypotheses;
  }

  private expandStack(
    stack: number,
    moves: Moves,
    pruning: Pruning,
    shouldStop: () => boolean,
  ): boolean {
    const { hypotheses } = this;
    const floor = hypotheses.bestMerit - pruning.margin;
    for (let at = hypotheses.firstOfStack; at < hypotheses.count; at++) {
      if (((at - hypotheses.firstOfStack) & POLL_MASK) === 0 && shouldStop()) return false;
      if (hypotheses.meritOf(at) >= floor) this.addRows(at, stack, moves, pruning.width);
    }
    if (hypotheses.count > MAX_HYPOTHESES) throw searchTooLarge();
    return true;
  }

  private addRows(hypothesis: number, stack: number, moves: Moves, width: number): void {
    const { options, hypotheses } = this;
    const { spanScores } = this.estimates;
    const lastSpan = hypotheses.lastSpanOf(hypothesis);
    const coverage = hypotheses.coverageOf(hypothesis);
    for (let move = moves.firstMove(coverage), end = moves.endMove(coverage); move < end; move++) {
      const span = moves.spans[move];
      const jump = options.jump(lastSpan, span);
      if (jump > options.jumpLimit) break;
      const orientation = options.orientation(lastSpan, span);
      const estimate =
        hypotheses.scoreOf(hypothesis, orientation) -
        options.distortionWeight * jump +
        SHARE_OF_GAIN * moves.gain(lastSpan, span) +
        moves.futureOf(move);
      const best = estimate + spanScores[spanIndex(span, orientation, moves.exits[move])];
      const rows = this.rows[(stack + options.lengthOf(span)) % this.rows.length];
      if (best < rows.top - width || best === -Infinity) continue;
      if (best > rows.top) rows.top = best;
      const fields = rows.fields.reserve(3);
      fields[rows.fields.length++] = hypothesis;
      fields[rows.fields.length++] = orientation;
      fields[rows.fields.length++] = move;
      rows.estimates.push(estimate);
    }
  }

  private listCandidates(rows: Rows, moves: Moves, width: number): void {
    const { options, histogram, candidates } = this;
    const { optionScores, spanScores } = this.estimates;
    const { reordering } = options;
    const fields = rows.fields.values;
    const firstOption = options.firstOption.values;
    const binsPerUnit = BINS / width;
    histogram.fill(0);
    candidates.length = 0;
    for (let row = 0; row < rows.estimates.length; row++) {
      const orientation = fields[3 * row + 1];
      const move = fields[3 * row + 2];
      const span = moves.spans[move];
      const exit = moves.exits[move];
      const needed = rows.top - rows.estimates.values[row];
      if (needed - spanScores[spanIndex(span, orientation, exit)] > width) continue;
      const end = firstOption[span + 1];
      const list = candidates.reserve(3 * (end - firstOption[span]));
      for (let option = firstOption[span]; option < end; option++) {
        const backward = reordering[reorderingIndex(option, orientation)];
        const shortfall = needed - (optionScores[optionIndex(option, exit)] + backward);
        if (shortfall > width) continue;
        const bin = (shortfall * binsPerUnit) | 0;
        histogram[bin]++;
        list[candidates.length++] = row;
        list[candidates.length++] = option;
        list[candidates.length++] = bin;
      }
    }
  }

  /** Moves the best candidates to the front, and returns how many they are. */
  private keepBest(limit: number): number {
    const { histogram, candidates } = this;
    if (candidates.length <= 3 * limit) return candidates.length / 3;
    const list = candidates.values;
    let lastBin = 0;
    let room = limit;
    while (histogram[lastBin] < room) room -= histogram[lastBin++];
    for (let at = 0, to = 0; at < candidates.length; at += 3) {
      const bin = list[at + 2];
      if (bin > lastBin || (bin === lastBin && room-- <= 0)) continue;
      list[to] = list[at];
      list[to + 1] = list[at + 1];
      to += 3;
    }
    return limit;
  }

  private scoreCandidates(rows: Rows, first: number, end: number, model: ContextModel): void {
    const { hypotheses, steps } = this;
    const candidates = this.candidates.values;
    const fields = rows.fields.values;
    steps.clear(end - first);
    for (let at = 3 * first; at < 3 * end; at += 3) {
      steps.add(hypotheses.contextOf(fields[3 * candidates[at]]), candidates[at + 1]);
    }
    stepAll(model, steps);
  }

  /** Makes hypotheses of the candidates that have just been scored, unless they fall too short. */
  private extend(
    rows: Rows,
    first: number,
    moves: Moves,
    model: ContextModel,
    margin: number,
  ): void {
    const { options, hypotheses, estimates, steps } = this;
    const candidates = this.candidates.values;
    const fields = rows.fields.values;
    for (let step = 0; step < steps.count;) {
      const row = candidates[3 * (first + step)];
      const parent = fields[3 * row];
      const orientation = fields[3 * row + 1];
      const move = fields[3 * row + 2];
      const exit = moves.exits[move];
      const jump = options.jump(hypotheses.lastSpanOf(parent), moves.spans[move]);
      const future = exit === STOP ? 0 : moves.futureOf(move);
      const around = hypotheses.scoreOf(parent, orientation) + future;
      for (; step < steps.count && candidates[3 * (first + step)] === row; step++) {
        const option = steps.labels[step];
        const weight =
          steps.scores[step] +
          (exit === STOP ? model.finish(steps.states[step]) : 0) +
          options.scores[option] +
          options.reordering[reorderingIndex(option, orientation)] -
          options.distortionWeight * jump;
        const merit = around + weight + estimates.forwardScore(option, exit);
        if (merit < hypotheses.bestMerit - margin) continue;
        const context = exit === STOP ? 0 : steps.states[step];
        const hypothesis = hypotheses.find(moves, move, context, merit);
        hypotheses.extend(parent, orientation, hypothesis, option, weight);
      }
    }
  }
}
