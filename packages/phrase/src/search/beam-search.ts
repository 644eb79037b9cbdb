import { FloatList, IntList } from '@noisy-channel/core';
import type { ContextModel } from '@noisy-channel/decode';
import type { Pruning } from './pruning.js';
import { COMPLETE, type Coverages } from './coverages.js';
import { optionIndex, spanIndex, type FutureScores } from './future-scores.js';
import { Hypotheses, slotOf } from './hypotheses.js';
import type { OptionTable } from './option-table.js';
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

/** The limit is applied with a histogram of this many steps across the width. */
const BINS = 64;

/** Loops poll `shouldStop` when their counter has none of these bits. */
const POLL_MASK = 4095;

/**
 * Beam search with a stack for each number of translated words.
 *
 * Asking the language models is what costs, so a stack first estimates all its candidates without
 * them, and scores only the best. That selects what cube pruning's queue aims at, but in plain
 * loops, with each hypothesis' look-ups side by side.
 */
export class BeamSearch {
  private readonly hypotheses: Hypotheses;
  /** Indexed by stack, modulo their number: no phrase reaches further ahead. */
  private readonly rows: Rows[] = [];
  /** Row, option and bin of each, in turn. */
  private readonly candidates: IntList = new IntList();
  private readonly histogram: Int32Array = new Int32Array(BINS + 1);

  constructor(
    private readonly options: OptionTable,
    private readonly coverages: Coverages,
    private readonly futures: FutureScores,
  ) {
    this.hypotheses = new Hypotheses(options, coverages);
  }

  /** Searches the sentence that the option table holds. The result lasts until the next run. */
  run(
    model: ContextModel,
    pruning: Pruning,
    keepsArcs: boolean,
    shouldStop: () => boolean,
  ): Hypotheses | undefined {
    const { options, hypotheses } = this;
    hypotheses.reset(model.start, keepsArcs);
    while (this.rows.length <= options.longestSpan) this.rows.push(new Rows());
    for (const rows of this.rows) rows.clear();
    for (let stack = 0; stack < options.length; stack++) {
      if (!this.expandStack(stack, pruning, shouldStop)) return undefined;
      hypotheses.openStack();
      const rows = this.rows[(stack + 1) % this.rows.length];
      this.listCandidates(rows, pruning.width);
      if (!this.scoreCandidates(rows, pruning, model, shouldStop)) return undefined;
      rows.clear();
    }
    return hypotheses;
  }

  private expandStack(
    stack: number,
    { width, margin }: Pruning,
    shouldStop: () => boolean,
  ): boolean {
    const { hypotheses, coverages } = this;
    const floor = hypotheses.bestMerit - margin;
    for (let at = hypotheses.firstOfStack; at < hypotheses.count; at++) {
      if ((at & POLL_MASK) === 0 && shouldStop()) return false;
      if (hypotheses.merits.values[at] >= floor) this.addRows(at, stack, width);
      if (Math.max(at, coverages.moveSpans.length) > MAX_HYPOTHESES) throw searchTooLarge();
    }
    return true;
  }

  private addRows(hypothesis: number, stack: number, width: number): void {
    const { options, coverages, futures, hypotheses } = this;
    const lastSpan = hypotheses.lastSpans.values[hypothesis];
    const coverage = hypotheses.coverages.values[hypothesis];
    const firstMove = coverages.firstMove(coverage);
    const endMove = coverages.endMove(coverage);
    futures.update();
    for (let move = firstMove; move < endMove; move++) {
      const span = coverages.moveSpans.values[move];
      const jump = options.jump(lastSpan, span);
      if (jump > coverages.limit) continue;
      const orientation = options.orientation(lastSpan, span);
      const score = hypotheses.scores.values[slotOf(hypothesis, orientation)];
      const estimate = score - options.distortionWeight * jump + futures.moveScores.values[move];
      const best =
        estimate + futures.spanScores[spanIndex(span, orientation, futures.moveExits[move])];
      const rows = this.rows[(stack + options.lengthOf(span)) % this.rows.length];
      if (best < rows.top - width) continue;
      if (best > rows.top) rows.top = best;
      rows.fields.push(hypothesis);
      rows.fields.push(orientation);
      rows.fields.push(move);
      rows.estimates.push(estimate);
    }
  }

  private listCandidates(rows: Rows, width: number): void {
    const { options, futures, histogram, candidates } = this;
    const { optionScores, spanScores } = futures;
    const fields = rows.fields.values;
    const { reordering } = options;
    const firstOption = options.firstOption.values;
    const binsPerUnit = BINS / width;
    histogram.fill(0);
    candidates.length = 0;
    for (let row = 0; row < rows.estimates.length; row++) {
      const orientation = fields[3 * row + 1];
      const move = fields[3 * row + 2];
      const span = this.coverages.moveSpans.values[move];
      const exit = futures.moveExits[move];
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

  private scoreCandidates(
    rows: Rows,
    { limit, margin }: Pruning,
    model: ContextModel,
    shouldStop: () => boolean,
  ): boolean {
    const { histogram } = this;
    const candidates = this.candidates.values;
    let lastBin = 0;
    let room = limit;
    while (lastBin < BINS && histogram[lastBin] < room) room -= histogram[lastBin++];
    for (let at = 0; at < this.candidates.length; at += 3) {
      if ((at & POLL_MASK) === 0 && shouldStop()) return false;
      const bin = candidates[at + 2];
      if (bin > lastBin || (bin === lastBin && room-- <= 0)) continue;
      this.score(rows, candidates[at], candidates[at + 1], model, margin);
    }
    return true;
  }

  private score(
    rows: Rows,
    row: number,
    option: number,
    model: ContextModel,
    margin: number,
  ): void {
    const { options, hypotheses, futures } = this;
    const parent = rows.fields.values[3 * row];
    const orientation = rows.fields.values[3 * row + 1];
    const move = rows.fields.values[3 * row + 2];
    let own = model.step(hypotheses.contexts.values[parent], option);
    const isLast = this.coverages.moveResults.values[move] === COMPLETE;
    const context = isLast ? 0 : model.next;
    if (isLast) own += model.finish(model.next);
    own += options.scores[option];
    own += options.reordering[reorderingIndex(option, orientation)];
    const forward = futures.forwardScore(option, futures.moveExits[move]);
    const merit = rows.estimates.values[row] + own + forward;
    if (merit < hypotheses.bestMerit - margin) return;
    hypotheses.extend(parent, orientation, move, option, context, own, merit);
  }
}
