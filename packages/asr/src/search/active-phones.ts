import { PairMap, withRoom } from '@noisy-channel/core';
import type { Transitions } from '../model/acoustic-model.js';
import type { Scorer } from '../model/emissions.js';

// An active phone is eight integers and eight scores. The first four of each are the trace and the
// score of the token that waits to enter it, and of those in its three states.
const ENTERING = 0;
const LAST = 3;
const NODE = 4;
const COPY = 5;
const LM_STATE = 6;
const TABLE = 7;
const LOOK_AHEAD = 4;
const BEST = 5;

const HISTOGRAM_BINS = 128;

/** The phone HMMs in the beam: one for each node of the network and *copy*, or word history. */
export class ActivePhones {
  count: number = 0;
  private integers: Int32Array = new Int32Array(1024);
  private scores: Float64Array = new Float64Array(1024);
  private readonly index: PairMap = new PairMap();
  private readonly histogram: Int32Array = new Int32Array(HISTOGRAM_BINS);
  private readonly stay: Float64Array;
  private readonly leave: Float64Array;

  constructor(
    private readonly states: Int32Array,
    { stay, leave }: Transitions,
  ) {
    this.stay = stay;
    this.leave = leave;
  }

  clear(): void {
    this.count = 0;
    this.index.clear();
  }

  node(phone: number): number {
    return this.integers[8 * phone + NODE];
  }

  copy(phone: number): number {
    return this.integers[8 * phone + COPY];
  }

  lmState(phone: number): number {
    return this.integers[8 * phone + LM_STATE];
  }

  table(phone: number): number {
    return this.integers[8 * phone + TABLE];
  }

  lookAhead(phone: number): number {
    return this.scores[8 * phone + LOOK_AHEAD];
  }

  /** The score of leaving the phone after the latest frame. */
  exitScore(phone: number): number {
    return this.scores[8 * phone + LAST] + this.leave[this.states[3 * this.node(phone) + 2]];
  }

  exitTrace(phone: number): number {
    return this.integers[8 * phone + LAST];
  }

  /** The best token of all, with the look-ahead counted in its choice but not in its score. */
  bestToken(): { score: number; trace: number } | undefined {
    const { scores, integers } = this;
    let [best, most] = [-1, -Infinity];
    for (let at = 0; at < 8 * this.count; at += 8) {
      for (let token = at; token <= at + LAST; token++) {
        const outlook = scores[token] + scores[at + LOOK_AHEAD];
        if (outlook > most) [best, most] = [token, outlook];
      }
    }
    return best < 0 ? undefined : { score: scores[best], trace: integers[best] };
  }

  /** Offers a token to a phone's first state for the next frame. */
  enter(
    node: number,
    copy: number,
    lmState: number,
    table: number,
    lookAhead: number,
    score: number,
    trace: number,
  ): void {
    const at = 8 * this.index.getOrAdd(node, copy, this.count);
    if (at === 8 * this.count) {
      if (at === this.scores.length) this.grow();
      this.count++;
      const { integers, scores } = this;
      integers[at + NODE] = node;
      integers[at + COPY] = copy;
      integers[at + LM_STATE] = lmState;
      integers[at + TABLE] = table;
      scores[at + 1] = scores[at + 2] = scores[at + 3] = -Infinity;
      scores[at + LOOK_AHEAD] = lookAhead;
    } else if (score <= this.scores[at + ENTERING]) {
      return;
    }
    this.scores[at + ENTERING] = score;
    this.integers[at + ENTERING] = trace;
  }

  /**
   * Moves the tokens at or above `floor` through a frame, and drops the phones without any.
   * Returns the best score, look-ahead included.
   */
  advance(scorer: Scorer, frame: number, floor: number): number {
    const { integers, scores, index, states, stay, leave } = this;
    let best = -Infinity;
    let to = 0;
    index.clear();
    for (let at = 0; at < 8 * this.count; at += 8) {
      const node = integers[at + NODE];
      const lookAhead = scores[at + LOOK_AHEAD];
      const least = floor - lookAhead;
      let most = -Infinity;
      let arriving = scores[at + ENTERING];
      let arrivingTrace = integers[at + ENTERING];
      for (let position = 1; position <= LAST; position++) {
        const state = states[3 * node + position - 1];
        const old = scores[at + position];
        const oldTrace = integers[at + position];
        let score = old + stay[state];
        let trace = oldTrace;
        if (arriving > score) {
          score = arriving;
          trace = arrivingTrace;
        }
        score = score > least ? score + scorer.score(state, frame) : -Infinity;
        if (score > most) most = score;
        scores[to + position] = score;
        integers[to + position] = trace;
        arriving = old + leave[state];
        arrivingTrace = oldTrace;
      }
      if (most === -Infinity) continue;
      most += lookAhead;
      if (most > best) best = most;
      scores[to + ENTERING] = -Infinity;
      scores[to + LOOK_AHEAD] = lookAhead;
      scores[to + BEST] = most;
      integers[to + NODE] = node;
      integers[to + COPY] = integers[at + COPY];
      integers[to + LM_STATE] = integers[at + LM_STATE];
      integers[to + TABLE] = integers[at + TABLE];
      index.getOrAdd(node, integers[to + COPY], to >> 3);
      to += 8;
    }
    this.count = to >> 3;
    return best;
  }

  /** The beam, no wider than the one given, that about `most` phones are within. */
  beamHolding(most: number, best: number, beam: number): number {
    const { scores, histogram, count } = this;
    let worst = best;
    for (let at = BEST; at < 8 * count; at += 8) if (scores[at] < worst) worst = scores[at];
    const width = Math.min(beam, best - worst + 1) / HISTOGRAM_BINS;
    histogram.fill(0);
    for (let at = BEST; at < 8 * count; at += 8) {
      const bin = (best - scores[at]) / width;
      if (bin < HISTOGRAM_BINS) histogram[bin | 0]++;
    }
    for (let bin = 0, held = 0; bin < HISTOGRAM_BINS; bin++) {
      if ((held += histogram[bin]) > most) return (bin + 1) * width;
    }
    return beam;
  }

  private grow(): void {
    this.integers = withRoom(this.integers, 2 * this.integers.length);
    this.scores = withRoom(this.scores, 2 * this.scores.length);
  }
}
