import { FloatList, IntList, withRoom } from '@noisy-channel/core';
import type { ContextModel } from '@noisy-channel/decode';
import { COMPLETE, type Coverages } from './coverages.js';
import type { OptionTable } from './option-table.js';

/** A move, with the coverage that it may add, takes about as much memory as this many scores. */
const SCORES_PER_MOVE = 16;
const NONE = -1;

/** For each span, the options that take part: `counts[span]` of them, from `firsts[span]` on. */
export interface Choice {
  readonly firsts: Int32Array;
  readonly counts: Int32Array;
}

/**
 * Exact outside scores in a coarse search space, where the language models remember only the last
 * phrase. Every order that the distortion limit allows is there, with its true distortion and
 * reordering scores. A place in it is a move with one of its span's chosen options.
 *
 * The space is never stored as a hypergraph: it has hundreds of times more edges than distinct
 * weights, which depend only on a pair of options.
 */
export class CoarsePass {
  /** A move's places follow each other, from its `firstPlace` on. */
  firstPlace: Int32Array = new Int32Array(0);
  /** For each place, the best score of the rest of a translation. */
  readonly outside: FloatList = new FloatList();
  /** Matrices, each with the scores of one span's options after those of another. */
  readonly pairScores: FloatList = new FloatList();
  /** Where the matrix of two spans starts: see `matrixOf`. */
  private matrices: Int32Array = new Int32Array(0);
  /** For each span, the spans within a jump run from its `nearest` up to its `furthest`. */
  private readonly nearest: IntList = new IntList();
  private readonly furthest: IntList = new IntList();
  private readonly firstSlots: IntList = new IntList();
  /** The coverages with the same number of words done form a chain. */
  private latestInStack: Int32Array = new Int32Array(0);
  private readonly earlierInStack: IntList = new IntList();

  constructor(
    private readonly options: OptionTable,
    private readonly coverages: Coverages,
  ) {}

  /**
   * `model` starts in the middle of a sentence. False if the pass was stopped, or would take more
   * memory than `room` scores do.
   */
  run(model: ContextModel, choice: Choice, room: number, shouldStop: () => boolean): boolean {
    const { coverages, outside, pairScores } = this;
    const mayGoOn = (): boolean => pairScores.length + outside.length <= room && !shouldStop();
    outside.length = pairScores.length = 0;
    if (!this.listCoverages(room, shouldStop) || !this.layOutMatrices(room)) return false;
    this.firstPlace = withRoom(this.firstPlace, coverages.moveSpans.length);
    for (let stack = this.options.length - 1; stack >= 0; stack--) {
      for (let at = this.latestInStack[stack]; at > COMPLETE; at = this.earlierInStack.values[at]) {
        for (let move = coverages.firstMove(at); move < coverages.endMove(at); move++) {
          if (!this.scoreMove(move, model, choice, mayGoOn)) return false;
        }
        if (!mayGoOn()) return false;
      }
    }
    return true;
  }

  /** Where the scores of `next`'s options after `span`'s start in `pairScores`, row by row. */
  matrixOf(span: number, next: number): number {
    return this.matrices[this.firstSlots.values[span] + next];
  }

  private listCoverages(room: number, shouldStop: () => boolean): boolean {
    const { options, coverages, earlierInStack } = this;
    this.latestInStack = withRoom(this.latestInStack, options.length + 1);
    this.latestInStack.fill(COMPLETE, 0, options.length + 1);
    earlierInStack.length = 0;
    this.enter(coverages.initial, 0);
    for (let stack = 0; stack < options.length; stack++) {
      for (let at = this.latestInStack[stack]; at > COMPLETE; at = earlierInStack.values[at]) {
        for (let move = coverages.firstMove(at); move < coverages.endMove(at); move++) {
          const length = options.lengthOf(coverages.moveSpans.values[move]);
          this.enter(coverages.moveResults.values[move], stack + length);
        }
        if (SCORES_PER_MOVE * coverages.moveSpans.length > room || shouldStop()) return false;
      }
    }
    return true;
  }

  private enter(coverage: number, stack: number): void {
    const { earlierInStack } = this;
    while (earlierInStack.length <= coverage) earlierInStack.push(NONE);
    if (earlierInStack.values[coverage] !== NONE) return;
    earlierInStack.values[coverage] = this.latestInStack[stack];
    this.latestInStack[stack] = coverage;
  }

  private layOutMatrices(room: number): boolean {
    const { options, nearest, furthest, firstSlots } = this;
    const { limit } = this.coverages;
    nearest.length = furthest.length = firstSlots.length = 0;
    let slots = 0;
    for (let span = 0; span < options.spanCount && slots <= room; span++) {
      const end = options.ends.values[span];
      nearest.push(options.firstSpan.values[Math.max(0, end - limit)]);
      furthest.push(options.firstSpan.values[Math.min(options.length, end + limit + 1)]);
      firstSlots.push(slots - nearest.values[span]);
      slots += furthest.values[span] - nearest.values[span];
    }
    if (slots > room) return false;
    this.matrices = withRoom(this.matrices, slots).fill(NONE, 0, slots);
    return true;
  }

  private scoreMove(
    move: number,
    model: ContextModel,
    choice: Choice,
    mayGoOn: () => boolean,
  ): boolean {
    const { coverages, matrices, firstPlace, outside } = this;
    const moveSpans = coverages.moveSpans.values;
    const span = moveSpans[move];
    const result = coverages.moveResults.values[move];
    firstPlace[move] = outside.length;
    for (let index = 0; index < choice.counts[span]; index++) {
      const option = choice.firsts[span] + index;
      outside.push(result === COMPLETE ? model.finish(stateAfter(model, option)) : -Infinity);
    }
    const nearest = this.nearest.values[span];
    const furthest = this.furthest.values[span];
    const firstSlot = this.firstSlots.values[span];
    for (
      let next = coverages.firstMove(result), end = coverages.endMove(result);
      next < end;
      next++
    ) {
      const nextSpan = moveSpans[next];
      if (nextSpan < nearest || nextSpan >= furthest) continue;
      if (matrices[firstSlot + nextSpan] === NONE) {
        matrices[firstSlot + nextSpan] = this.pairScores.length;
        if (!this.addMatrix(span, nextSpan, model, choice, mayGoOn)) return false;
      }
      const matrix = matrices[firstSlot + nextSpan];
      this.relax(firstPlace[move], matrix, firstPlace[next], choice.counts[nextSpan]);
    }
    return true;
  }

  /** Raises the outside scores from `first` on to what the `columns` places from `next` on offer. */
  private relax(first: number, matrix: number, next: number, columns: number): void {
    const outside = this.outside.values;
    const pairScores = this.pairScores.values;
    for (let place = first, at = matrix; place < this.outside.length; place++) {
      let best = outside[place];
      for (let column = 0; column < columns; column++) {
        const score = pairScores[at++] + outside[next + column];
        if (score > best) best = score;
      }
      outside[place] = best;
    }
  }

  private addMatrix(
    span: number,
    nextSpan: number,
    model: ContextModel,
    { firsts, counts }: Choice,
    mayGoOn: () => boolean,
  ): boolean {
    for (let option = firsts[span]; option < firsts[span] + counts[span]; option++) {
      if (!mayGoOn()) return false;
      const state = stateAfter(model, option);
      for (let next = firsts[nextSpan]; next < firsts[nextSpan] + counts[nextSpan]; next++) {
        this.pairScores.push(this.options.scoreAfter(option, next) + model.step(state, next));
      }
    }
    return true;
  }
}

/** The state after an option with nothing known before it. */
export function stateAfter(model: ContextModel, option: number): number {
  model.step(model.start, option);
  return model.next;
}
