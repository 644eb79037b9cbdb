import { FloatList, IntList, withRoom } from '@noisy-channel/core';
import type { Transitions } from '../model/acoustic-model.js';
import type { Scorer } from '../model/emissions.js';

// An active phone is eight integers and four scores. The first three of each are the trace and the
// score of the token in each state. Those scores include the look-ahead.
const NODE = 3;
const HMM = 4;
const COPY = 5;
/** The next phone in the same bucket of the index. */
const CHAIN = 6;
const LOOK_AHEAD = 3;

const NONE = -1;
const LEAST_BUCKET_BITS = 7;
const HISTOGRAM_BINS = 128;

/** The tokens that leave their phones between two frames. */
export class Exits {
  /** For each: its node, its HMM, its copy and its trace. */
  readonly integers: IntList = new IntList();
  /** Without look-ahead. */
  readonly scores: FloatList = new FloatList();

  clear(): void {
    this.integers.length = this.scores.length = 0;
  }

  add(phones: Int32Array, at: number, score: number): void {
    const { integers } = this;
    integers.push(phones[at + NODE]);
    integers.push(phones[at + HMM]);
    integers.push(phones[at + COPY]);
    integers.push(phones[at + 2]);
    this.scores.push(score);
  }
}

/** The phone HMMs in the beam: one for each node of the network and *copy*, or word history. */
export class ActivePhones {
  count: number = 0;
  readonly exits: Exits = new Exits();
  private integers: Int32Array = new Int32Array(8 * 128);
  private scores: Float64Array = new Float64Array(4 * 128);
  /** The index is made anew in every frame. Chains through the phones take no probing to make. */
  private buckets: Int32Array = new Int32Array(2 ** LEAST_BUCKET_BITS);
  private shift: number = 32 - LEAST_BUCKET_BITS;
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

  /** The best token of all, with the look-ahead counted in its choice but not in its score. */
  bestToken(): { score: number; trace: number } | undefined {
    const { scores, integers } = this;
    let [best, most] = [NONE, -Infinity];
    for (let at = 0; at < 4 * this.count; at++) {
      if ((at & 3) !== LOOK_AHEAD && scores[at] > most) [best, most] = [at, scores[at]];
    }
    if (best === NONE) return undefined;
    return { score: most - scores[best | LOOK_AHEAD], trace: integers[2 * best - (best & 3)] };
  }

  /** Lists in `exits` every token that could leave its phone after the latest frame. */
  listAllExits(): void {
    const { integers, scores, states, leave, exits } = this;
    exits.clear();
    for (let phone = 0; phone < this.count; phone++) {
      const score = scores[4 * phone + 2] + leave[states[3 * integers[8 * phone + HMM] + 2]];
      if (score > -Infinity) exits.add(integers, 8 * phone, score - scores[4 * phone + LOOK_AHEAD]);
    }
  }

  /**
   * Moves the tokens above `floor` into a frame, within their phones or out to `exits`, and drops
   * the phones without any. Returns the best score.
   */
  advance(scorer: Scorer, frame: number, floor: number): number {
    this.clearIndex();
    const { integers, scores, states, stay, leave, exits, buckets, shift, count } = this;
    exits.clear();
    let best = -Infinity;
    let kept = 0;
    for (let phone = 0; phone < count; phone++) {
      const first = scores[4 * phone];
      const middle = scores[4 * phone + 1];
      const last = scores[4 * phone + 2];
      if (first <= floor && middle <= floor && last <= floor) continue;
      const from = 8 * phone;
      const to = 8 * kept;
      const lookAhead = scores[4 * phone + LOOK_AHEAD];
      const hmm = integers[from + HMM];
      const firstState = states[3 * hmm];
      const middleState = states[3 * hmm + 1];
      const lastState = states[3 * hmm + 2];
      const leaving = last + leave[lastState];
      if (leaving > floor) exits.add(integers, from, leaving - lookAhead);

      // From the last state back, since the phone may be written over itself.
      let score = -Infinity;
      if (last > floor || middle > floor) {
        const staying = last + stay[lastState];
        const arriving = middle + leave[middleState];
        integers[to + 2] = integers[arriving > staying ? from + 1 : from + 2];
        score = (arriving > staying ? arriving : staying) + scorer.score(lastState, frame);
        if (score > best) best = score;
      }
      scores[4 * kept + 2] = score;
      score = -Infinity;
      if (middle > floor || first > floor) {
        const staying = middle + stay[middleState];
        const arriving = first + leave[firstState];
        integers[to + 1] = integers[arriving > staying ? from : from + 1];
        score = (arriving > staying ? arriving : staying) + scorer.score(middleState, frame);
        if (score > best) best = score;
      }
      scores[4 * kept + 1] = score;
      score =
        first > floor ? first + stay[firstState] + scorer.score(firstState, frame) : -Infinity;
      if (score > best) best = score;
      scores[4 * kept] = score;
      scores[4 * kept + LOOK_AHEAD] = lookAhead;

      const node = integers[from + NODE];
      const copy = integers[from + COPY];
      const bucket = hash(node, copy) >>> shift;
      integers[to] = integers[from];
      integers[to + NODE] = node;
      integers[to + HMM] = hmm;
      integers[to + COPY] = copy;
      integers[to + CHAIN] = buckets[bucket];
      buckets[bucket] = kept++;
    }
    this.count = kept;
    return best;
  }

  /** Offers a token to a phone's first state. Its score includes the frame and the look-ahead. */
  enter(
    node: number,
    hmm: number,
    copy: number,
    lookAhead: number,
    score: number,
    trace: number,
  ): void {
    if (8 * this.count === this.integers.length) this.grow();
    const { integers, scores, buckets } = this;
    const bucket = hash(node, copy) >>> this.shift;
    let phone = buckets[bucket];
    while (
      phone !== NONE &&
      (integers[8 * phone + NODE] !== node || integers[8 * phone + COPY] !== copy)
    ) {
      phone = integers[8 * phone + CHAIN];
    }
    if (phone === NONE) {
      phone = this.count++;
      integers[8 * phone + NODE] = node;
      integers[8 * phone + HMM] = hmm;
      integers[8 * phone + COPY] = copy;
      integers[8 * phone + CHAIN] = buckets[bucket];
      buckets[bucket] = phone;
      scores[4 * phone + 1] = scores[4 * phone + 2] = -Infinity;
      scores[4 * phone + LOOK_AHEAD] = lookAhead;
    } else if (score <= scores[4 * phone]) {
      return;
    }
    scores[4 * phone] = score;
    integers[8 * phone] = trace;
  }

  /** The beam, no wider than the one given, that about `most` phones are within. */
  beamHolding(most: number, best: number, beam: number): number {
    const { histogram, count } = this;
    let range = beam;
    if (beam === Infinity) {
      range = 1;
      for (let phone = 0; phone < count; phone++)
        range = Math.max(range, best - this.bestOf(phone) + 1);
    }
    const perNat = HISTOGRAM_BINS / range;
    histogram.fill(0);
    for (let phone = 0; phone < count; phone++) {
      const bin = (best - this.bestOf(phone)) * perNat;
      if (bin < HISTOGRAM_BINS) histogram[bin | 0]++;
    }
    for (let bin = 0, held = 0; bin < HISTOGRAM_BINS; bin++) {
      if ((held += histogram[bin]) > most) return (bin + 1) / perNat;
    }
    return beam;
  }

  private bestOf(phone: number): number {
    const { scores } = this;
    const early = scores[4 * phone] > scores[4 * phone + 1] ? 4 * phone : 4 * phone + 1;
    return scores[early] > scores[4 * phone + 2] ? scores[early] : scores[4 * phone + 2];
  }

  private clearIndex(): void {
    const bits = Math.max(LEAST_BUCKET_BITS, 33 - Math.clz32(this.count));
    this.buckets = withRoom(this.buckets, 1 << bits).fill(NONE, 0, 1 << bits);
    this.shift = 32 - bits;
  }

  private grow(): void {
    this.integers = withRoom(this.integers, 2 * this.integers.length);
    this.scores = withRoom(this.scores, 2 * this.scores.length);
  }
}

function hash(node: number, copy: number): number {
  return Math.imul(node, 0x9e3779b1) ^ Math.imul(copy, 0x85ebca6b);
}
