import { IntList, PairMap } from '@noisy-channel/core';
import type { Transitions } from '../model/acoustic-model.js';
import type { Scorer } from '../model/emissions.js';
import { STATES_PER_PHONE } from '../model/phones.js';

/** A phone that a search placed: its three tied states, and the frames from `start` up to `end`. */
export interface PlacedPhone {
  states: ArrayLike<number>;
  start: number;
  end: number;
}

/** Placed phones as parallel arrays. They may overlap, as those of a lattice do. */
export interface PhoneSpans {
  states: Int32Array;
  starts: Int32Array;
  ends: Int32Array;
}

/** Numbers placed phones, and gives equal ones the same number. */
export class PhoneSpansBuilder {
  private readonly states: IntList = new IntList();
  private readonly starts: IntList = new IntList();
  private readonly ends: IntList = new IntList();
  private readonly prefixes: PairMap = new PairMap();
  private readonly numbers: PairMap = new PairMap();

  /** @param offset Is added to its frames. */
  add({ states, start, end }: PlacedPhone, offset: number): number {
    const { prefixes } = this;
    let key = -1;
    for (let at = 0; at < STATES_PER_PHONE; at++)
      key = prefixes.getOrAdd(states[at], key + 1, prefixes.size);
    key = prefixes.getOrAdd(end - start, key + 1, prefixes.size);
    const phone = this.numbers.getOrAdd(offset + start, key, this.starts.length);
    if (phone < this.starts.length) return phone;
    for (let at = 0; at < STATES_PER_PHONE; at++) this.states.push(states[at]);
    this.starts.push(offset + start);
    this.ends.push(offset + end);
    return phone;
  }

  finish(): PhoneSpans {
    const { states, starts, ends } = this;
    return { states: states.toArray(), starts: starts.toArray(), ends: ends.toArray() };
  }
}

/** Visits the wanted phones' frames in order of time, in which a state is scored only once a frame. */
export function sweep(
  { starts, ends }: PhoneSpans,
  isWanted: (phone: number) => boolean,
  visit: (frame: number, phones: Int32Array, count: number) => void,
): void {
  const frames = ends.reduce((most, end) => Math.max(most, end), 0);
  const firstStarting = new Int32Array(frames).fill(-1);
  const nextStarting = new Int32Array(starts.length);
  for (let phone = 0; phone < starts.length; phone++) {
    if (!isWanted(phone)) continue;
    nextStarting[phone] = firstStarting[starts[phone]];
    firstStarting[starts[phone]] = phone;
  }
  const active = new Int32Array(starts.length);
  for (let frame = 0, count = 0; frame < frames; frame++) {
    let kept = 0;
    for (let at = 0; at < count; at++) if (ends[active[at]] > frame) active[kept++] = active[at];
    count = kept;
    for (let phone = firstStarting[frame]; phone >= 0; phone = nextStarting[phone])
      active[count++] = phone;
    visit(frame, active, count);
  }
}

/** The best way through each phone's three states, by Viterbi within its own frames. */
export class PhoneAlignments {
  /** For each phone and state, the best score up to there. */
  private readonly scores: Float64Array;
  /** For each phone: where the best path to its middle state enters that, and where the best to its last enters both. */
  private readonly entries: Int32Array;

  /** @param scorer With the features loaded. */
  constructor(
    private readonly spans: PhoneSpans,
    scorer: Scorer,
    private readonly transitions: Transitions,
  ) {
    this.scores = new Float64Array(spans.states.length).fill(-Infinity);
    this.entries = new Int32Array(spans.states.length);
    sweep(
      spans,
      () => true,
      (frame, phones, count) => {
        for (let at = 0; at < count; at++) this.advance(phones[at], frame, scorer);
      },
    );
  }

  /** The log likelihood, with the transition that leaves the phone. */
  scoreOf(phone: number): number {
    return this.scores[3 * phone + 2] + this.transitions.leave[this.spans.states[3 * phone + 2]];
  }

  stateAt(phone: number, frame: number): number {
    const { entries } = this;
    const position = frame < entries[3 * phone + 1] ? 0 : frame < entries[3 * phone + 2] ? 1 : 2;
    return this.spans.states[3 * phone + position];
  }

  private advance(phone: number, frame: number, scorer: Scorer): void {
    const { scores, entries } = this;
    const { states, starts, ends } = this.spans;
    const { stay, leave } = this.transitions;
    const at = 3 * phone;
    const first = states[at];
    const middle = states[at + 1];
    const last = states[at + 2];
    const done = frame - starts[phone];
    const toGo = ends[phone] - 1 - frame;
    if (done >= 2) {
      const staying = scores[at + 2] + stay[last];
      const entering = scores[at + 1] + leave[middle];
      if (entering > staying) {
        entries[at + 1] = entries[at];
        entries[at + 2] = frame;
      }
      scores[at + 2] = (entering > staying ? entering : staying) + scorer.score(last, frame);
    }
    if (done >= 1 && toGo >= 1) {
      const staying = scores[at + 1] + stay[middle];
      const entering = scores[at] + leave[first];
      if (entering > staying) entries[at] = frame;
      scores[at + 1] = (entering > staying ? entering : staying) + scorer.score(middle, frame);
    }
    if (toGo >= 2)
      scores[at] = (done > 0 ? scores[at] + stay[first] : 0) + scorer.score(first, frame);
  }
}
