import { FloatList, withRoom } from '@noisy-channel/core';
import type { ContextModel } from '@noisy-channel/decode';
import { stateAfter, type CoarsePass } from './coarse-pass.js';
import { COMPLETE, type Coverages } from './coverages.js';
import { BEGINNING, type OptionTable } from './option-table.js';
import {
  DISCONTINUOUS,
  forwardIndex,
  MONOTONE,
  ORIENTATIONS,
  reorderingIndex,
  SWAP,
} from './reordering.js';

/** How a phrase is expected to be left: for its right neighbour, by a jump, or not at all. */
const STAY = 0;
const JUMP = 1;
const STOP = 2;
const EXITS = 3;

/** A span's gain is found with the neighbour that suits it best, which a translation may not have. */
const SHARE_OF_GAIN = 0.5;

/**
 * Guesses what the untranslated words will score, so that hypotheses which cover different words
 * can be compared. Besides the phrases' scores it counts the distortion and the reordering scores
 * of filling the gaps from left to right: without them, a beam fills up with hypotheses that have
 * jumped ahead and not yet paid for the way back. It also counts some of what neighbouring phrases
 * gain from each other in the language models, or those that have collected it would crowd out the rest.
 */
export class FutureScores {
  /** For each option and exit, its estimate with the forward reordering score. */
  optionScores: Float64Array = new Float64Array(0);
  /** For each span, orientation and exit, the best of those with the backward reordering score. */
  spanScores: Float64Array = new Float64Array(0);
  /** For each move, how its phrase will be left, and the score to come after it. */
  moveExits: Uint8Array = new Uint8Array(0);
  readonly moveScores: FloatList = new FloatList();
  /** For each span, what the language models add to its estimate after the words before it. */
  private gains: Float64Array = new Float64Array(0);
  /** For each gap, its score when it is entered in order and when it is jumped to. */
  private gapScores: Float64Array = new Float64Array(0);
  /** The same two for each coverage. */
  private readonly coverageScores: FloatList = new FloatList();
  /** For each span, the option that is best when it and its neighbours stay in order. */
  bestOptions: Int32Array = new Int32Array(0);

  constructor(
    private readonly options: OptionTable,
    private readonly coverages: Coverages,
  ) {}

  /** Starts on the sentence that the option table now holds. `model` starts in mid-sentence. */
  reset(model: ContextModel): void {
    const { length, spanCount, optionCount } = this.options;
    this.bestOptions = withRoom(this.bestOptions, spanCount);
    this.optionScores = withRoom(this.optionScores, EXITS * optionCount);
    this.spanScores = withRoom(this.spanScores, ORIENTATIONS * EXITS * spanCount);
    this.spanScores.fill(-Infinity, 0, ORIENTATIONS * EXITS * spanCount);
    for (let option = BEGINNING + 1; option < optionCount; option++) this.scoreOption(option);
    this.gains = withRoom(this.gains, spanCount).fill(-Infinity, 0, spanCount);
    this.gains.fill(0, 0, this.options.firstSpan.values[1]);
    for (let span = BEGINNING + 1; span < spanCount; span++) this.findGainsAfter(span, model);
    this.gapScores = withRoom(this.gapScores, this.gapIndex(length, length));
    for (let start = length - 1; start >= 0; start--) {
      // Only the last gap can be longer than the limit.
      const furthest = Math.min(start + this.coverages.limit, length - 1);
      for (let end = start + 1; end <= furthest; end++) this.scoreGap(start, end);
      this.scoreGap(start, length);
    }
    this.moveScores.length = this.coverageScores.length = 0;
    this.coverageScores.push(0);
    this.coverageScores.push(0);
  }

  /** Catches up with the moves that have been listed since the last call. */
  update(): void {
    const { coverages, coverageScores, moveScores } = this;
    const { moveSpans, moveResults } = coverages;
    if (moveScores.length === moveSpans.length) return;
    while (coverageScores.length < 2 * coverages.count)
      this.scoreCoverage(coverageScores.length / 2);
    this.moveExits = withRoom(this.moveExits, moveSpans.length);
    for (let move = moveScores.length; move < moveSpans.length; move++) {
      const coverage = moveResults.values[move];
      const end = this.options.ends.values[moveSpans.values[move]];
      const jump = Math.abs(coverages.gapStarts.values[coverage] - end);
      const exit = jump === 0 ? STAY : JUMP;
      const score =
        coverageScores.values[2 * coverage + exit] - this.options.distortionWeight * jump;
      this.moveExits[move] = coverage === COMPLETE ? STOP : exit;
      moveScores.push(coverage === COMPLETE ? 0 : score);
    }
  }

  /** Replaces the guesses with the outside scores of a coarse pass over `bestOptions`. */
  learnFrom(coarse: CoarsePass): void {
    this.update();
    for (let move = 0; move < this.moveScores.length; move++) {
      const option = this.bestOptions[this.coverages.moveSpans.values[move]];
      const outside = coarse.outside.values[coarse.firstPlace[move]];
      this.moveScores.values[move] = outside - this.forwardScore(option, this.moveExits[move]);
    }
  }

  /** The forward reordering score that an option is expected to get. */
  forwardScore(option: number, exit: number): number {
    return this.optionScores[optionIndex(option, exit)] - this.options.estimates[option];
  }

  private scoreOption(option: number): void {
    const { optionScores, spanScores, options } = this;
    const { reordering } = options;
    const span = options.spans.values[option];
    const estimate = options.estimates[option];
    const swap = reordering[forwardIndex(option, SWAP)];
    const jump = Math.max(swap, reordering[forwardIndex(option, DISCONTINUOUS)]);
    optionScores[optionIndex(option, STAY)] = estimate + reordering[forwardIndex(option, MONOTONE)];
    optionScores[optionIndex(option, JUMP)] = estimate + jump;
    optionScores[optionIndex(option, STOP)] = estimate;
    for (let orientation = 0; orientation < ORIENTATIONS; orientation++) {
      const backward = reordering[reorderingIndex(option, orientation)];
      for (let exit = 0; exit < EXITS; exit++) {
        const score = optionScores[optionIndex(option, exit)] + backward;
        if (score <= spanScores[spanIndex(span, orientation, exit)]) continue;
        spanScores[spanIndex(span, orientation, exit)] = score;
        if (orientation === MONOTONE && exit === STAY) this.bestOptions[span] = option;
      }
    }
  }

  private findGainsAfter(span: number, model: ContextModel): void {
    const { options, bestOptions, gains } = this;
    const end = options.ends.values[span];
    if (end === options.length) return;
    const state = stateAfter(model, bestOptions[span]);
    for (
      let next = options.firstSpan.values[end];
      next < options.firstSpan.values[end + 1];
      next++
    ) {
      const option = bestOptions[next];
      const alone = options.estimates[option] - options.scores[option];
      gains[next] = Math.max(gains[next], model.step(state, option) - alone);
    }
  }

  private scoreGap(start: number, end: number): void {
    const { options, spanScores, gapScores } = this;
    const firstSpan = options.firstSpan.values;
    const lastExit = end === options.length ? STOP : JUMP;
    let inOrder = -Infinity;
    let jumpedTo = -Infinity;
    for (let span = firstSpan[start]; span < firstSpan[start + 1]; span++) {
      const middle = options.ends.values[span];
      if (middle > end) break;
      const exit = middle === end ? lastExit : STAY;
      const rest = middle === end ? 0 : gapScores[this.gapIndex(middle, end) + STAY];
      const swapped = spanScores[spanIndex(span, SWAP, exit)];
      const apart = spanScores[spanIndex(span, DISCONTINUOUS, exit)];
      const gain = SHARE_OF_GAIN * this.gains[span];
      inOrder = Math.max(inOrder, spanScores[spanIndex(span, MONOTONE, exit)] + gain + rest);
      jumpedTo = Math.max(jumpedTo, Math.max(swapped, apart) + rest);
    }
    gapScores[this.gapIndex(start, end) + STAY] = inOrder;
    gapScores[this.gapIndex(start, end) + JUMP] = jumpedTo;
  }

  private scoreCoverage(coverage: number): void {
    const { gapStarts, gapEnds, rests } = this.coverages;
    const end = gapEnds.values[coverage];
    const rest = rests.values[coverage];
    const jump = rest === COMPLETE ? 0 : gapStarts.values[rest] - end;
    const after =
      this.coverageScores.values[2 * rest + JUMP] - this.options.distortionWeight * jump;
    const gap = this.gapIndex(gapStarts.values[coverage], end);
    this.coverageScores.push(this.gapScores[gap + STAY] + after);
    this.coverageScores.push(this.gapScores[gap + JUMP] + after);
  }

  /** Each start has a row by length, whose first place goes to the gap that reaches the end. */
  private gapIndex(start: number, end: number): number {
    const column = end === this.options.length ? 0 : end - start;
    return 2 * (start * (this.coverages.limit + 1) + column);
  }
}

export function spanIndex(span: number, orientation: number, exit: number): number {
  return EXITS * (ORIENTATIONS * span + orientation) + exit;
}

export function optionIndex(option: number, exit: number): number {
  return EXITS * option + exit;
}
