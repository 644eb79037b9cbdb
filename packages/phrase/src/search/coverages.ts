import { IntList, PairMap } from '@noisy-channel/core';
import { COMPLETE } from './moves.js';
import type { OptionTable } from './option-table.js';

/**
 * Numbers the sets of source words that are still to translate, and lists the moves between them.
 *
 * A coverage is a linked list of its gaps, from left to right, and equal lists share one number.
 * Unlike a bit set, it costs no more on a long line than on a short one, whatever the limit.
 */
export class Coverages {
  /** The coverage with everything left to translate. */
  initial: number = COMPLETE;
  /** A coverage's first gap, and the coverage that its other gaps make, whose number is lower. */
  readonly gapStarts: IntList = new IntList();
  readonly gapEnds: IntList = new IntList();
  readonly rests: IntList = new IntList();
  /** A move translates a span and leads to a coverage. */
  readonly moveSpans: IntList = new IntList();
  readonly moveResults: IntList = new IntList();
  /** Until a move's place is asked for, the complement of how the move ends. */
  private readonly movePlaces: IntList = new IntList();
  private readonly places: PairMap = new PairMap();
  private readonly firstMoves: IntList = new IntList();
  private readonly endMoves: IntList = new IntList();
  private readonly numbers: PairMap = new PairMap();

  constructor(private readonly options: OptionTable) {}

  get count(): number {
    return this.rests.length;
  }

  /** Starts on the sentence that the option table now holds. */
  reset(): void {
    const { length } = this.options;
    this.numbers.clear();
    this.places.clear();
    this.gapStarts.length = this.gapEnds.length = this.rests.length = 0;
    this.firstMoves.length = this.endMoves.length = 0;
    this.moveSpans.length = this.moveResults.length = this.movePlaces.length = 0;
    this.append(length, length, COMPLETE);
    this.initial = this.withGap(0, length, COMPLETE);
  }

  /** Lists the coverage's moves the first time. They run from here up to `endMove`. */
  firstMove(coverage: number): number {
    if (this.firstMoves.values[coverage] < 0) this.listMoves(coverage);
    return this.firstMoves.values[coverage];
  }

  endMove(coverage: number): number {
    return this.endMoves.values[coverage];
  }

  placeOf(move: number): number {
    const { places } = this;
    const known = this.movePlaces.values;
    if (known[move] < 0) {
      known[move] = places.getOrAdd(this.moveResults.values[move], known[move], places.size);
    }
    return known[move];
  }

  private listMoves(coverage: number): void {
    const firstSpan = this.options.firstSpan.values;
    const ends = this.options.ends.values;
    const { jumpLimit } = this.options;
    const leftmost = this.gapStarts.values[coverage];
    this.firstMoves.values[coverage] = this.moveSpans.length;
    for (let gap = coverage; gap !== COMPLETE; gap = this.rests.values[gap]) {
      const gapEnd = this.gapEnds.values[gap];
      for (let start = this.gapStarts.values[gap]; start < gapEnd; start++) {
        const furthest = start === leftmost ? gapEnd : Math.min(gapEnd, leftmost + jumpLimit);
        if (start >= furthest) break;
        for (let span = firstSpan[start]; span < firstSpan[start + 1]; span++) {
          if (ends[span] > furthest) break;
          const canSwap = start > this.gapStarts.values[gap];
          this.addMove(span, this.cover(coverage, start, ends[span]), ends[span], canSwap);
        }
      }
    }
    this.endMoves.values[coverage] = this.moveSpans.length;
  }

  private addMove(span: number, result: number, end: number, canSwap: boolean): void {
    const ending = result === COMPLETE ? 0 : 2 * end + Number(canSwap);
    this.moveSpans.push(span);
    this.moveResults.push(result);
    this.movePlaces.push(~ending);
  }

  private cover(coverage: number, start: number, end: number): number {
    const gapStart = this.gapStarts.values[coverage];
    const gapEnd = this.gapEnds.values[coverage];
    const rest = this.rests.values[coverage];
    if (start >= gapEnd) return this.withGap(gapStart, gapEnd, this.cover(rest, start, end));
    return this.withGap(gapStart, start, this.withGap(end, gapEnd, rest));
  }

  private withGap(start: number, end: number, rest: number): number {
    if (start === end) return rest;
    const coverage = this.numbers.getOrAdd((start << 15) | end, rest, this.count);
    if (coverage === this.count) this.append(start, end, rest);
    return coverage;
  }

  private append(start: number, end: number, rest: number): void {
    this.gapStarts.push(start);
    this.gapEnds.push(end);
    this.rests.push(rest);
    this.firstMoves.push(-1);
    this.endMoves.push(-1);
  }
}
