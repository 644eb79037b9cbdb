import { FloatList, withRoom } from '@noisy-channel/core';
import { REORDERING_COLUMNS } from '../table/table-arrays.js';
import { COMPLETE, type Coverages } from './coverages.js';
import { BEGINNING, type OptionTable } from './option-table.js';
import { DISCONTINUOUS, FORWARD, MONOTONE, SWAP } from './reordering.js';

/** How a phrase is expected to be left: for its right neighbour, by a jump, or not at all. */
export const STAY = 0;
export const JUMP = 1;
export const STOP = 2;
export const EXITS = 3;

const ORIENTATIONS = 3;

/**
 * Guesses what the untranslated words will score, so that hypotheses which cover different words
 * can be compared. Besides the phrases' scores it counts the distortion and the reordering scores
 * of filling the gaps from left to right: without them, a beam fills up with hypotheses that have
 * jumped ahead and not yet paid for the way back.
 */
export class FutureScores {
  /** For each option and exit, its estimate with the forward reordering score. */
  optionScores: Float64Array = new Float64Array(0);
  /** For each span, orientation and exit, the best of those with the backward reordering score. */
  spanScores: Float64Array = new Float64Array(0);
  /** For each move, how its phrase will be left, and the score to come after it. */
  moveExits: Uint8Array = new Uint8Array(0);
  readonly moveScores: FloatList = new FloatList();
  /** For each gap, its score when it is entered in order and when it is jumped to. */
  private gapScores: Float64Array = new Float64Array(0);
  /** The same two for each coverage. */
  private readonly coverageScores: FloatList = new FloatList();
  private readonly distortionWeight: number;

  constructor(
    private readonly options: OptionTable,
    private readonly coverages: Coverages,
  ) {
    this.distortionWeight = options.system.weights[options.system.offsets.distortion];
  }

  reset(): void {
    const { length, spanCount, optionCount } = this.options;
    this.optionScores = withRoom(this.optionScores, EXITS * optionCount);
    this.spanScores = withRoom(this.spanScores, ORIENTATIONS * EXITS * spanCount);
    this.spanScores.fill(-Infinity, 0, ORIENTATIONS * EXITS * spanCount);
    for (let option = BEGINNING + 1; option < optionCount; option++) this.scoreOption(option);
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
      const score = coverageScores.values[2 * coverage + exit] - this.distortionWeight * jump;
      this.moveExits[move] = coverage === COMPLETE ? STOP : exit;
      moveScores.push(coverage === COMPLETE ? 0 : score);
    }
  }

  private scoreOption(option: number): void {
    const { optionScores, spanScores, options } = this;
    const reordering = options.reordering.values;
    const backward = REORDERING_COLUMNS * option;
    const forward = backward + FORWARD;
    const estimate = options.estimates.values[option];
    const jump = Math.max(reordering[forward + SWAP], reordering[forward + DISCONTINUOUS]);
    optionScores[EXITS * option + STAY] = estimate + reordering[forward + MONOTONE];
    optionScores[EXITS * option + JUMP] = estimate + jump;
    optionScores[EXITS * option + STOP] = estimate;
    let at = spanIndex(options.spans.values[option], 0, 0);
    for (let orientation = 0; orientation < ORIENTATIONS; orientation++) {
      for (let exit = 0; exit < EXITS; exit++, at++) {
        const score = optionScores[EXITS * option + exit] + reordering[backward + orientation];
        if (score > spanScores[at]) spanScores[at] = score;
      }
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
      inOrder = Math.max(inOrder, spanScores[spanIndex(span, MONOTONE, exit)] + rest);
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
    const after = this.coverageScores.values[2 * rest + JUMP] - this.distortionWeight * jump;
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
