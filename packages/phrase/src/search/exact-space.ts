import { GOAL, type Arcs, type ContextModel, type SearchSpace } from '@noisy-channel/decode';
import type { CoarsePass } from './coarse-pass.js';
import { COMPLETE } from './moves.js';
import { BEGINNING, type OptionTable } from './option-table.js';

/**
 * The whole search space, for A*. Its places are the moves of a coarse pass over every option, with
 * language models that assume the best of what they forget, and their outside scores its heuristic.
 */
export class ExactSpace implements SearchSpace {
  /** One past the coarse pass's moves. */
  readonly startPlace: number;
  readonly startContext: number;

  constructor(
    private readonly options: OptionTable,
    private readonly coarse: CoarsePass,
    private readonly model: ContextModel,
  ) {
    this.startPlace = coarse.firstMoves[coarse.initial + 1];
    this.startContext = model.start;
  }

  expand(place: number, context: number, arcs: Arcs): void {
    const { options, coarse, model } = this;
    const { firstMoves, items, results, outside, pairScores } = coarse;
    const last = place === this.startPlace ? BEGINNING : items[place];
    const coverage = place === this.startPlace ? coarse.initial : results[place];
    for (let move = firstMoves[coverage]; move < firstMoves[coverage + 1]; move++) {
      const option = items[move];
      if (option >= coarse.tooFar[last]) break;
      if (pairScores[coarse.rows[last] + option] + outside[move] < arcs.floor) continue;
      const weight = options.scoreAfter(last, option) + model.step(context, option);
      if (results[move] !== COMPLETE) arcs.add(move, model.next, weight, option, outside[move]);
      else arcs.add(GOAL, 0, weight + model.finish(model.next), option, 0);
    }
  }
}
