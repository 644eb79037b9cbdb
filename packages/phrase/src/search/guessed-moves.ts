import { FloatList, withRoom } from '@noisy-channel/core';
import type { ContextModel } from '@noisy-channel/decode';
import { stateAfter } from './coarse-pass.js';
import { Coverages } from './coverages.js';
import { COMPLETE, JUMP, STAY, STOP, type Moves } from './moves.js';
import { spanIndex, type OptionEstimates } from './option-estimates.js';
import { BEGINNING, type OptionTable } from './option-table.js';
import { DISCONTINUOUS, MONOTONE, SWAP } from './reordering.js';
import { MAX_HYPOTHESES, searchTooLarge } from './settings.js';

/** A span's gain is found with the neighbour that suits it best, which a translation may not have. */
const SHARE_OF_GAIN = 0.5;

/**
 * Moves that are listed on demand, with a guess at what the untranslated words will score.
 * Besides the phrases' scores it counts the distortion and the reordering scores
 * of filling the gaps from left to right: without them, a beam fills up with hypotheses that have
 * jumped ahead and not yet paid for the way back. It also counts some of what neighbouring phrases
 * gain from each other in the language models, or those that have collected it would crowd out the rest.
 */
export class GuessedMoves implements Moves {
  exits: Uint8Array = new Uint8Array(0);
  private readonly coverages: Coverages;
  private readonly futures: FloatList = new FloatList();
  /** For each span, what the language models add to its estimate after the words before it. */
  private gains: Float64Array = new Float64Array(0);
  /** For each gap, its score when it is entered in order and when it is jumped to. */
  private gapScores: Float64Array = new Float64Array(0);
  /** The same two for each coverage. */
  private readonly coverageScores: FloatList = new FloatList();

  constructor(
    private readonly options: OptionTable,
    private readonly estimates: OptionEstimates,
  ) {
    this.coverages = new Coverages(options);
  }

  get initial(): number {
    return this.coverages.initial;
  }

  get spans(): Int32Array {
    return this.coverages.moveSpans.values;
  }

  get results(): Int32Array {
    return this.coverages.moveResults.values;
  }

  /** Starts on the sentence that the option table now holds. `model` starts in mid-sentence. */
  reset(model: ContextModel): void {
    const { length, spanCount } = this.options;
    this.coverages.reset();
    this.gains = withRoom(this.gains, spanCount).fill(-Infinity, 0, spanCount);
    this.gains.fill(0, 0, this.options.firstSpan.values[1]);
    for (let span = BEGINNING + 1; span < spanCount; span++) this.findGainsAfter(span, model);
    this.gapScores = withRoom(this.gapScores, this.gapIndex(length, length));
    for (let start = length - 1; start >= 0; start--) {
      // Only the last gap can be longer than the limit.
      const furthest = Math.min(start + this.options.jumpLimit, length - 1);
      for (let end = start + 1; end <= furthest; end++) this.scoreGap(start, end);
      this.scoreGap(start, length);
    }
    this.futures.length = this.coverageScores.length = 0;
    this.coverageScores.push(0);
    this.coverageScores.push(0);
  }

  firstMove(coverage: number): number {
    const first = this.coverages.firstMove(coverage);
    if (this.futures.length < this.coverages.moveSpans.length) this.scoreNewMoves();
    return first;
  }

  endMove(coverage: number): number {
    return this.coverages.endMove(coverage);
  }

  futureOf(move: number): number {
    return this.futures.values[move];
  }

  gain(previous: number, span: number): number {
    return this.options.jump(previous, span) === 0 ? this.gains[span] : 0;
  }

  placeOf(move: number): number {
    return this.coverages.placeOf(move);
  }

  private scoreNewMoves(): void {
    const { coverages, coverageScores, futures } = this;
    const { moveSpans, moveResults } = coverages;
    if (moveSpans.length > MAX_HYPOTHESES) throw searchTooLarge();
    while (coverageScores.length < 2 * coverages.count)
      this.scoreCoverage(coverageScores.length / 2);
    this.exits = withRoom(this.exits, moveSpans.length);
    for (let move = futures.length; move < moveSpans.length; move++) {
      const coverage = moveResults.values[move];
      const end = this.options.ends.values[moveSpans.values[move]];
      const jump = Math.abs(coverages.gapStarts.values[coverage] - end);
      const exit = jump === 0 ? STAY : JUMP;
      const score =
        coverageScores.values[2 * coverage + exit] - this.options.distortionWeight * jump;
      this.exits[move] = coverage === COMPLETE ? STOP : exit;
      futures.push(coverage === COMPLETE ? 0 : score);
    }
  }

  private findGainsAfter(span: number, model: ContextModel): void {
    const { options, gains } = this;
    const { bestOptions } = this.estimates;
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
    const { options, gapScores } = this;
    const { spanScores } = this.estimates;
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
    return 2 * (start * (this.options.jumpLimit + 1) + column);
  }
}
