import { withRoom } from '@noisy-channel/core';
import { EXITS, JUMP, STAY, STOP } from './moves.js';
import { BEGINNING, type OptionTable } from './option-table.js';
import { DISCONTINUOUS, forwardIndex, MONOTONE, ORIENTATIONS } from './reordering.js';
import { reorderingIndex, SWAP } from './reordering.js';

/** What a sentence's options and spans are expected to score, by how they are entered and left. */
export class OptionEstimates {
  /** For each option and exit, its estimate with the forward reordering score. */
  optionScores: Float64Array = new Float64Array(0);
  /** For each span, orientation and exit, the best of those with the backward reordering score. */
  spanScores: Float64Array = new Float64Array(0);
  /** For each span, the option that is best when it and its neighbours stay in order. */
  bestOptions: Int32Array = new Int32Array(0);

  constructor(private readonly options: OptionTable) {}

  /** Starts on the sentence that the option table now holds. */
  reset(): void {
    const { spanCount, optionCount } = this.options;
    this.bestOptions = withRoom(this.bestOptions, spanCount);
    this.optionScores = withRoom(this.optionScores, EXITS * optionCount);
    this.spanScores = withRoom(this.spanScores, ORIENTATIONS * EXITS * spanCount);
    for (let span = BEGINNING; span < spanCount; span++) this.scoreSpan(span);
  }

  /** The forward reordering score that an option is expected to get. */
  forwardScore(option: number, exit: number): number {
    return this.optionScores[optionIndex(option, exit)] - this.options.estimates[option];
  }

  private scoreSpan(span: number): void {
    const { optionScores, spanScores } = this;
    const { reordering, estimates } = this.options;
    const first = this.options.firstOption.values[span];
    const end = this.options.firstOption.values[span + 1];
    for (let option = first; option < end; option++) {
      const swap = reordering[forwardIndex(option, SWAP)];
      const jump = Math.max(swap, reordering[forwardIndex(option, DISCONTINUOUS)]);
      const stay = reordering[forwardIndex(option, MONOTONE)];
      optionScores[optionIndex(option, STAY)] = estimates[option] + stay;
      optionScores[optionIndex(option, JUMP)] = estimates[option] + jump;
      optionScores[optionIndex(option, STOP)] = estimates[option];
    }
    for (let orientation = 0; orientation < ORIENTATIONS; orientation++) {
      for (let exit = 0; exit < EXITS; exit++) {
        let best = -Infinity;
        let bestOption = first;
        for (let option = first; option < end; option++) {
          const backward = reordering[reorderingIndex(option, orientation)];
          const score = optionScores[optionIndex(option, exit)] + backward;
          if (score <= best) continue;
          best = score;
          bestOption = option;
        }
        spanScores[spanIndex(span, orientation, exit)] = best;
        if (orientation === MONOTONE && exit === STAY) this.bestOptions[span] = bestOption;
      }
    }
  }
}

export function spanIndex(span: number, orientation: number, exit: number): number {
  return EXITS * (ORIENTATIONS * span + orientation) + exit;
}

export function optionIndex(option: number, exit: number): number {
  return EXITS * option + exit;
}
