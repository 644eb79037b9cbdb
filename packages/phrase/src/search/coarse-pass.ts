import { FloatList, IntList, withRoom } from '@noisy-channel/core';
import { stepAll, Steps, type ContextModel } from '@noisy-channel/decode';
import { COMPLETE, JUMP, STAY, STOP } from './moves.js';
import type { OptionTable } from './option-table.js';

const BYTES_PER_COVERAGE = 4;
const BYTES_PER_MOVE = 17;
const BYTES_PER_PAIR = 12;
/** The loop over masks polls `shouldStop` when the mask has none of these bits. */
const POLL_MASK = 15;
/** About how many pairs the language models get at once. */
const BATCH = 256;

/**
 * Exact outside scores in a coarse search space, where the language models remember only the last
 * phrase. Every order that the distortion limit allows is there, with its true distortion and
 * reordering scores. The options that take part are called items, and a move takes one item.
 *
 * Only the words within the limit of the first gap can be translated ahead of it, so a coverage is
 * the number of words from that gap on, shifted, less a mask of those that are done. Every move
 * then leads to a lower number, and one sweep with no hashing scores them all. The space is never
 * stored as a hypergraph: it has far more edges than weights, which depend only on a pair of items.
 */
export class CoarsePass {
  /** A coverage's moves run from its `firstMoves` up to that of the next, by rising item. */
  firstMoves: Int32Array = new Int32Array(0);
  /** For each move: its item, the coverage that it leads to, the best score after it, and its exit. */
  items: Int32Array = new Int32Array(0);
  results: Int32Array = new Int32Array(0);
  outside: Float64Array = new Float64Array(0);
  exits: Uint8Array = new Uint8Array(0);
  /** At `rows[item] + next`: all that `next` scores after `item`, and the models' gain in that. */
  rows: Int32Array = new Int32Array(0);
  pairScores: Float64Array = new Float64Array(0);
  pairGains: Float32Array = new Float32Array(0);
  /** The items within a jump of an item's end run from its `nearest` up to its `tooFar`. */
  private nearest: Int32Array = new Int32Array(0);
  tooFar: Int32Array = new Int32Array(0);
  private moveCount: number = 0;
  private maskBits: number = 0;
  private starts: Int32Array = new Int32Array(0);
  private ends: Int32Array = new Int32Array(0);
  /** For each position, the first item that starts there or later. */
  private firstItems: Int32Array = new Int32Array(0);
  /** For each item, the score of ending the sentence with it. */
  private readonly finishes: FloatList = new FloatList();
  /** The items within reach of the current first gap, each followed by the mask of its words. */
  private readonly window: IntList = new IntList();
  private readonly steps: Steps = new Steps();

  constructor(private readonly options: OptionTable) {}

  get initial(): number {
    return this.options.length << this.maskBits;
  }

  /**
   * False if the pass was stopped, or would take more than `room` bytes.
   * @param model Starts in the middle of a sentence.
   * @param chosen The option of each item, by rising span. The first is the table's beginning.
   */
  run(model: ContextModel, chosen: Int32Array, room: number, shouldStop: () => boolean): boolean {
    const { length, jumpLimit } = this.options;
    this.maskBits = Math.max(0, jumpLimit - 1);
    const coverageCount = length * 2 ** this.maskBits + 1;
    const pairCount = this.layOut(chosen);
    const roomForMoves = room - BYTES_PER_COVERAGE * coverageCount - BYTES_PER_PAIR * pairCount;
    // Nearly every coverage has a move.
    if (BYTES_PER_MOVE * coverageCount > roomForMoves) return false;
    this.pairScores = withRoom(this.pairScores, pairCount);
    this.pairGains = withRoom(this.pairGains, pairCount);
    this.finishes.length = 0;
    for (let first = 0, end = 0; first < chosen.length; first = end) {
      if (shouldStop()) return false;
      do end++;
      while (end < chosen.length && this.pairsOf(first, end + 1) <= BATCH);
      this.scoreRows(first, end, chosen, model);
    }
    this.firstMoves = withRoom(this.firstMoves, coverageCount + 1);
    this.firstMoves[COMPLETE] = this.firstMoves[COMPLETE + 1] = this.moveCount = 0;
    for (let gap = length - 1; gap >= 0; gap--) {
      if (!this.sweep(gap, roomForMoves / BYTES_PER_MOVE, shouldStop)) return false;
    }
    return true;
  }

  /** The first word that a coverage leaves untranslated. */
  firstGap(coverage: number): number {
    return this.options.length + (-coverage >> this.maskBits);
  }

  isTranslated(coverage: number, position: number): boolean {
    const ahead = position - this.firstGap(coverage);
    return ahead < 0 || (ahead <= this.maskBits && ((-coverage << 1) & (1 << ahead)) !== 0);
  }

  /** Finds where the items lie, and returns how many pairs of them are within a jump. */
  private layOut(chosen: Int32Array): number {
    const { options } = this;
    const { length, jumpLimit } = options;
    const starts = (this.starts = withRoom(this.starts, chosen.length));
    const ends = (this.ends = withRoom(this.ends, chosen.length));
    const firstItems = (this.firstItems = withRoom(this.firstItems, length + 1));
    const rows = (this.rows = withRoom(this.rows, chosen.length));
    const nearest = (this.nearest = withRoom(this.nearest, chosen.length));
    const tooFar = (this.tooFar = withRoom(this.tooFar, chosen.length));
    for (let item = 0; item < chosen.length; item++) {
      const span = options.spans.values[chosen[item]];
      starts[item] = options.starts.values[span];
      ends[item] = options.ends.values[span];
    }
    for (let position = 0, item = 1; position <= length; position++) {
      while (item < chosen.length && starts[item] < position) item++;
      firstItems[position] = item;
    }
    let pairCount = 0;
    for (let item = 0; item < chosen.length; item++) {
      nearest[item] = firstItems[Math.max(0, ends[item] - jumpLimit)];
      tooFar[item] = firstItems[Math.min(length, ends[item] + jumpLimit + 1)];
      rows[item] = pairCount - nearest[item];
      pairCount += tooFar[item] - nearest[item];
    }
    return pairCount;
  }

  /** How long the rows of the items from `first` up to `end` are together. */
  private pairsOf(first: number, end: number): number {
    return this.rows[end - 1] + this.tooFar[end - 1] - (this.rows[first] + this.nearest[first]);
  }

  private scoreRows(first: number, end: number, chosen: Int32Array, model: ContextModel): void {
    const { options, rows, nearest, tooFar, steps, pairScores, pairGains } = this;
    steps.clear(this.pairsOf(first, end));
    for (let item = first; item < end; item++) {
      const state = stateAfter(model, chosen[item]);
      const canEnd = this.ends[item] + options.jumpLimit >= options.length;
      this.finishes.push(canEnd ? model.finish(state) : -Infinity);
      for (let next = nearest[item]; next < tooFar[item]; next++) {
        if (this.areApart(item, next)) steps.add(state, chosen[next]);
      }
    }
    stepAll(model, steps);
    for (let item = first, step = 0; item < end; item++) {
      for (let next = nearest[item]; next < tooFar[item]; next++) {
        if (!this.areApart(item, next)) continue;
        const option = chosen[next];
        const inContext = steps.scores[step++];
        const alone = options.estimates[option] - options.scores[option];
        pairScores[rows[item] + next] = options.scoreAfter(chosen[item], option) + inContext;
        pairGains[rows[item] + next] = inContext - alone;
      }
    }
  }

  private areApart(item: number, other: number): boolean {
    return this.starts[other] >= this.ends[item] || this.starts[item] >= this.ends[other];
  }

  /** Scores the moves of every coverage with this first gap. */
  private sweep(gap: number, mostMoves: number, shouldStop: () => boolean): boolean {
    const { maskBits } = this;
    const left = this.options.length - gap;
    const unmasked = left << maskBits;
    const maskCount = 1 << Math.min(maskBits, left - 1);
    this.openWindow(gap);
    this.firstMoves.fill(this.moveCount, unmasked - (1 << maskBits) + 1, unmasked - maskCount + 2);
    for (let mask = maskCount - 1; mask >= 0; mask--) {
      if (this.moveCount + this.window.length > this.items.length) this.grow();
      this.addMoves(gap, mask);
      this.firstMoves[unmasked - mask + 1] = this.moveCount;
      if ((mask & POLL_MASK) === 0 && (this.moveCount > mostMoves || shouldStop())) return false;
    }
    return true;
  }

  /** In the masks here, the gap's own word is the lowest bit. */
  private openWindow(gap: number): void {
    const { starts, ends, firstItems, window } = this;
    const reach = Math.min(gap + this.maskBits + 1, this.options.length);
    window.length = 0;
    for (let item = firstItems[gap]; item < firstItems[reach]; item++) {
      if (starts[item] > gap && ends[item] > reach) continue;
      window.push(item);
      window.push((1 << (Math.min(ends[item], reach) - gap)) - (1 << (starts[item] - gap)));
    }
  }

  private addMoves(gap: number, mask: number): void {
    const { maskBits } = this;
    const { length } = this.options;
    const window = this.window.values;
    const done = mask << 1;
    for (let at = 0; at < this.window.length; at += 2) {
      const item = window[at];
      const words = window[at + 1];
      if ((words & done) !== 0) continue;
      const filled = words | done;
      const run = 31 - Math.clz32(~filled & (filled + 1));
      // A phrase that starts at the gap may be longer than the mask.
      const nextGap = run > maskBits ? Math.max(gap + run, this.ends[item]) : gap + run;
      this.addMove(item, ((length - nextGap) << maskBits) - (filled >> (run + 1)));
    }
  }

  private addMove(item: number, result: number): void {
    const { items, outside, pairScores } = this;
    const row = this.rows[item];
    const tooFar = this.tooFar[item];
    let best = -Infinity;
    let bestItem = item;
    for (
      let next = this.firstMoves[result], end = this.firstMoves[result + 1];
      next < end;
      next++
    ) {
      const nextItem = items[next];
      if (nextItem >= tooFar) break;
      const score = pairScores[row + nextItem] + outside[next];
      if (score <= best) continue;
      best = score;
      bestItem = nextItem;
    }
    const move = this.moveCount++;
    const exit = this.starts[bestItem] === this.ends[item] ? STAY : JUMP;
    items[move] = item;
    this.results[move] = result;
    outside[move] = result === COMPLETE ? this.finishes.values[item] : best;
    this.exits[move] = result === COMPLETE ? STOP : exit;
  }

  private grow(): void {
    const size = this.moveCount + this.window.length;
    this.items = withRoom(this.items, size);
    this.results = withRoom(this.results, size);
    this.outside = withRoom(this.outside, size);
    this.exits = withRoom(this.exits, size);
  }
}

/** The state after an option with nothing known before it. */
export function stateAfter(model: ContextModel, option: number): number {
  model.step(model.start, option);
  return model.next;
}
