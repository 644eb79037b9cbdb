import { FloatList, IntList, PairMap } from '@noisy-channel/core';
import { GOAL, type Arcs, type ContextModel, type SearchSpace } from '@noisy-channel/decode';
import { COMPLETE, type Coverages } from './coverages.js';
import { BEGINNING, type OptionTable } from './option-table.js';

/** A move, with the coverage that it may add, takes about as much memory as this many scores. */
const NUMBERS_PER_MOVE = 16;

/**
 * The whole search space, for A*. Its heuristic comes from an exact backward pass over a coarser
 * space, whose places are a coverage and a last option. There, distortion and reordering are what
 * they really are, and the language models assume the best words before each pair of options.
 */
export class OptimisticSpace implements SearchSpace {
  readonly startPlace: number = 0;
  readonly startContext: number;
  /** A move has a place for each option of its span, from its `firstPlace` on. */
  private firstPlace: Int32Array = new Int32Array(0);
  private readonly placeCoverages: IntList = new IntList();
  private readonly placeOptions: IntList = new IntList();
  /** For each place, the most that the rest of a translation can score. */
  private readonly outlooks: FloatList = new FloatList();
  /** For a pair of spans, a matrix of the most that one's options can score after the other's. */
  private readonly matrices: PairMap = new PairMap();
  private readonly pairScores: FloatList = new FloatList();

  /** `optimistic` starts after any history. */
  constructor(
    private readonly options: OptionTable,
    private readonly coverages: Coverages,
    private readonly exact: ContextModel,
    private readonly optimistic: ContextModel,
  ) {
    this.startContext = exact.start;
  }

  /** Makes the backward pass. False if it was stopped, or would hold more than `room` scores. */
  prepare(room: number, shouldStop: () => boolean): boolean {
    const { coverages } = this;
    const mayGoOn = (): boolean =>
      this.pairScores.length + 2 * this.outlooks.length < room && !shouldStop();
    const order = this.listCoverages(room, shouldStop);
    if (!order) return false;
    this.firstPlace = new Int32Array(coverages.moveSpans.length);
    this.addPlace(coverages.initial, BEGINNING, Infinity);
    for (const coverage of order.reverse()) {
      for (let move = coverages.firstMove(coverage); move < coverages.endMove(coverage); move++) {
        if (!this.scoreMove(move, mayGoOn)) return false;
      }
    }
    return true;
  }

  expand(place: number, context: number, arcs: Arcs): void {
    const { options, coverages, exact } = this;
    const firstOption = options.firstOption.values;
    const coverage = this.placeCoverages.values[place];
    const last = this.placeOptions.values[place];
    const lastSpan = options.spans.values[last];
    for (let move = coverages.firstMove(coverage); move < coverages.endMove(coverage); move++) {
      const span = coverages.moveSpans.values[move];
      if (options.jump(lastSpan, span) > coverages.limit) continue;
      const count = firstOption[span + 1] - firstOption[span];
      const row = this.matrices.get(lastSpan, span) + (last - firstOption[lastSpan]) * count;
      for (let index = 0; index < count; index++) {
        const next = this.firstPlace[move] + index;
        const outlook = this.outlooks.values[next];
        const bound = last === BEGINNING ? Infinity : this.pairScores.values[row + index];
        if (bound + outlook < arcs.floor) continue;
        const option = firstOption[span] + index;
        const weight = options.scoreAfter(last, option) + exact.step(context, option);
        const isLast = coverages.moveResults.values[move] === COMPLETE;
        if (isLast) arcs.add(GOAL, 0, weight + exact.finish(exact.next), option, 0);
        else arcs.add(next, exact.next, weight, option, outlook);
      }
    }
  }

  /** Every coverage that can be reached, each before those it leads to. */
  private listCoverages(room: number, shouldStop: () => boolean): number[] | undefined {
    const { options, coverages } = this;
    const stacks = Array.from({ length: options.length + 1 }, () => new Set<number>());
    stacks[0].add(coverages.initial);
    for (const [covered, stack] of stacks.entries()) {
      for (const coverage of stack) {
        if (NUMBERS_PER_MOVE * coverages.moveSpans.length > room || shouldStop()) return undefined;
        for (let move = coverages.firstMove(coverage); move < coverages.endMove(coverage); move++) {
          const span = coverages.moveSpans.values[move];
          const length = options.ends.values[span] - options.starts.values[span];
          stacks[covered + length].add(coverages.moveResults.values[move]);
        }
      }
    }
    return stacks.flatMap((stack) => [...stack]);
  }

  private scoreMove(move: number, mayGoOn: () => boolean): boolean {
    const { options, coverages, optimistic } = this;
    const firstOption = options.firstOption.values;
    const span = coverages.moveSpans.values[move];
    const coverage = coverages.moveResults.values[move];
    this.firstPlace[move] = this.outlooks.length;
    for (let option = firstOption[span]; option < firstOption[span + 1]; option++) {
      const outlook =
        coverage === COMPLETE ? optimistic.finish(this.stateAfter(option)) : -Infinity;
      this.addPlace(coverage, option, outlook);
    }
    for (let next = coverages.firstMove(coverage); next < coverages.endMove(coverage); next++) {
      const nextSpan = coverages.moveSpans.values[next];
      if (options.jump(span, nextSpan) > coverages.limit) continue;
      const end = this.pairScores.length;
      const matrix = this.matrices.getOrAdd(span, nextSpan, end);
      if (matrix === end && !this.addMatrix(span, nextSpan, mayGoOn)) return false;
      const columns = firstOption[nextSpan + 1] - firstOption[nextSpan];
      this.relax(this.firstPlace[move], matrix, this.firstPlace[next], columns);
    }
    return mayGoOn();
  }

  /** Raises the outlooks from `first` on to what the `columns` places from `next` on offer. */
  private relax(first: number, matrix: number, next: number, columns: number): void {
    const outlooks = this.outlooks.values;
    const pairScores = this.pairScores.values;
    for (let place = first, at = matrix; place < this.outlooks.length; place++) {
      let best = outlooks[place];
      for (let column = 0; column < columns; column++) {
        const score = pairScores[at++] + outlooks[next + column];
        if (score > best) best = score;
      }
      outlooks[place] = best;
    }
  }

  private addMatrix(span: number, nextSpan: number, mayGoOn: () => boolean): boolean {
    const { options, optimistic, pairScores } = this;
    const firstOption = options.firstOption.values;
    for (let option = firstOption[span]; option < firstOption[span + 1]; option++) {
      if (!mayGoOn()) return false;
      const state = this.stateAfter(option);
      for (let next = firstOption[nextSpan]; next < firstOption[nextSpan + 1]; next++) {
        pairScores.push(options.scoreAfter(option, next) + optimistic.step(state, next));
      }
    }
    return true;
  }

  private stateAfter(option: number): number {
    this.optimistic.step(this.optimistic.start, option);
    return this.optimistic.next;
  }

  private addPlace(coverage: number, option: number, outlook: number): void {
    this.placeCoverages.push(coverage);
    this.placeOptions.push(option);
    this.outlooks.push(outlook);
  }
}
