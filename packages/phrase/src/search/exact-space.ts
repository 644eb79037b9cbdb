import { GOAL, type Arcs, type ContextModel, type SearchSpace } from '@noisy-channel/decode';
import type { Choice, CoarsePass } from './coarse-pass.js';
import { COMPLETE, type Coverages } from './coverages.js';
import { BEGINNING, type OptionTable } from './option-table.js';

export function everyOption({ firstOption, spanCount }: OptionTable): Choice {
  const firsts = firstOption.values.subarray(0, spanCount);
  return { firsts, counts: firsts.map((first, span) => firstOption.values[span + 1] - first) };
}

/**
 * The whole search space, for A*. Its places and its heuristic are those of a coarse pass that has
 * been run over {@link everyOption}, with language models that assume the best of what they forget.
 */
export class ExactSpace implements SearchSpace {
  /** One past the coarse pass's places. */
  readonly startPlace: number;
  readonly startContext: number;
  /** The move of each place that has been reached. */
  private readonly moves: Int32Array;

  constructor(
    private readonly options: OptionTable,
    private readonly coverages: Coverages,
    private readonly coarse: CoarsePass,
    private readonly model: ContextModel,
  ) {
    this.startPlace = coarse.outside.length;
    this.startContext = model.start;
    this.moves = new Int32Array(coarse.outside.length);
  }

  expand(place: number, context: number, arcs: Arcs): void {
    const { options, coverages } = this;
    let coverage = coverages.initial;
    let last = BEGINNING;
    if (place !== this.startPlace) {
      const move = this.moves[place];
      const first = options.firstOption.values[coverages.moveSpans.values[move]];
      coverage = coverages.moveResults.values[move];
      last = first + (place - this.coarse.firstPlace[move]);
    }
    for (let move = coverages.firstMove(coverage); move < coverages.endMove(coverage); move++) {
      const jump = options.jump(options.spans.values[last], coverages.moveSpans.values[move]);
      if (jump <= coverages.limit) this.offer(move, last, context, arcs);
    }
  }

  private offer(move: number, last: number, context: number, arcs: Arcs): void {
    const { options, coverages, coarse, model } = this;
    const firstOption = options.firstOption.values;
    const lastSpan = options.spans.values[last];
    const span = coverages.moveSpans.values[move];
    const count = firstOption[span + 1] - firstOption[span];
    const row = coarse.matrixOf(lastSpan, span) + (last - firstOption[lastSpan]) * count;
    for (let index = 0; index < count; index++) {
      const place = coarse.firstPlace[move] + index;
      const heuristic = coarse.outside.values[place];
      if (last !== BEGINNING && coarse.pairScores.values[row + index] + heuristic < arcs.floor)
        continue;
      const option = firstOption[span] + index;
      const weight = options.scoreAfter(last, option) + model.step(context, option);
      this.moves[place] = move;
      if (coverages.moveResults.values[move] !== COMPLETE) {
        arcs.add(place, model.next, weight, option, heuristic);
      } else arcs.add(GOAL, 0, weight + model.finish(model.next), option, 0);
    }
  }
}
