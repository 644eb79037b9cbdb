import type { CoarsePass } from './coarse-pass.js';
import { COMPLETE, type Moves } from './moves.js';
import type { OptionEstimates } from './option-estimates.js';
import type { OptionTable } from './option-table.js';

/** The coarse space doubles with each step of the distortion limit. Past this it does not pay. */
export const MAX_GUIDED_JUMP = 10;

/** The moves of a coarse pass over each span's best option, valued by their outside scores. */
export class GuidedMoves implements Moves {
  readonly initial: number;
  readonly spans: Int32Array;
  readonly results: Int32Array;
  readonly exits: Uint8Array;

  constructor(
    private readonly options: OptionTable,
    private readonly estimates: OptionEstimates,
    private readonly coarse: CoarsePass,
  ) {
    this.initial = coarse.initial;
    this.spans = coarse.items;
    this.results = coarse.results;
    this.exits = coarse.exits;
  }

  firstMove(coverage: number): number {
    return this.coarse.firstMoves[coverage];
  }

  endMove(coverage: number): number {
    return this.coarse.firstMoves[coverage + 1];
  }

  futureOf(move: number): number {
    const { estimates } = this;
    const option = estimates.bestOptions[this.spans[move]];
    return this.coarse.outside[move] - estimates.forwardScore(option, this.exits[move]);
  }

  gain(previous: number, span: number): number {
    return this.coarse.pairGains[this.coarse.rows[previous] + span];
  }

  placeOf(move: number): number {
    const { options, coarse } = this;
    const span = this.spans[move];
    const result = this.results[move];
    if (result === COMPLETE) return 0;
    const end = options.ends.values[span] - coarse.firstGap(result) + MAX_GUIDED_JUMP;
    const canSwap = !coarse.isTranslated(result, options.starts.values[span] - 1);
    return 2 * ((2 * MAX_GUIDED_JUMP + 1) * result + end) + Number(canSwap);
  }
}
