import { IntList, PairMap } from '@noisy-channel/core';
import type { Hypergraph } from '@noisy-channel/decode';
import type { LanguageModel } from '@noisy-channel/lm';
import type { Matrix } from '../math/matrix.js';
import { transitionsOf, type Hmms } from '../model/acoustic-model.js';
import type { Scorer } from '../model/emissions.js';
import { SILENCE } from '../model/phones.js';
import { ActivePhones } from './active-phones.js';
import { SILENCE_ENTRY } from './entries.js';
import { History, NO_ENTRY } from './history.js';
import { LookAhead } from './look-ahead.js';
import { ENDS_UTTERANCE, ENDS_WORD, SILENCE_FAN_OUT, type Network } from './network.js';

export interface PassSettings {
  lmWeight: number;
  wordPenalty: number;
  beam: number;
  maxActive: number;
  /** How many words of history the pass tells apart. */
  contextLength: number;
  shouldStop?: () => boolean;
}

const FRAMES_BETWEEN_POLLS = 8;

/** Word ends of one frame compete within this share of the beam. */
const WORD_BEAM_SHARE = 0.6;

/** Frame-synchronous beam search through copies of the network, one for each word history. */
export class FirstPass {
  readonly history: History = new History();
  /** Whether the pass has dropped no path, but for recombining it with a better one. */
  exhaustive: boolean = true;
  /** Whether it also keeps apart paths that began at different lattice nodes, and so loses none. */
  complete: boolean = false;
  private frame: number = 0;
  private readonly scorer: Scorer;
  private readonly lookAhead: LookAhead;
  private readonly phones: ActivePhones;
  private settings: PassSettings = {
    lmWeight: 1,
    wordPenalty: 0,
    beam: 0,
    maxActive: 0,
    contextLength: 0,
  };
  private floor: number = -Infinity;
  /** The lattice nodes of the current frame, by their language model state and fan-out. */
  private readonly wordEnds: PairMap = new PairMap();
  private readonly wordEndKeys: IntList = new IntList();

  constructor(
    model: Hmms,
    private readonly network: Network,
    private readonly lm: LanguageModel,
  ) {
    this.scorer = model.emissions.scorer();
    this.lookAhead = new LookAhead(network, lm);
    this.phones = new ActivePhones(network.states, transitionsOf(model));
  }

  begin(settings: PassSettings): void {
    const { lm, history, network } = this;
    const { lmWeight, wordPenalty, beam, maxActive, contextLength, shouldStop } = settings;
    this.settings = { lmWeight, wordPenalty, beam, maxActive, contextLength, shouldStop };
    this.exhaustive = beam === Infinity;
    this.complete = beam === Infinity && maxActive === Infinity;
    this.frame = 0;
    this.floor = -Infinity;
    this.phones.clear();
    this.lookAhead.trim();
    const start = history.restart();
    const state = lm.shorten(lm.beginState, contextLength);
    this.startWord(start, state, SILENCE_FAN_OUT);
    // Speech may also begin without any silence.
    const silence = network.fanOuts.items[network.fanOuts.first[SILENCE_FAN_OUT]];
    this.leaveWord(
      silence,
      this.phones.copy(0),
      state,
      this.phones.table(0),
      0,
      history.startTrace(start, 0),
    );
    this.startWords();
  }

  /** Goes on through more frames. Returns false if it was told to stop. */
  advance(features: Matrix): boolean {
    const { phones, scorer } = this;
    const { beam, maxActive, shouldStop } = this.settings;
    scorer.load(features);
    for (let row = 0; row < features.rows; row++) {
      if (row % FRAMES_BETWEEN_POLLS === 0 && shouldStop?.()) return false;
      const best = phones.advance(scorer, row, this.floor);
      const width = phones.count > maxActive ? phones.beamHolding(maxActive, best, beam) : beam;
      if (width < Infinity) this.exhaustive = false;
      this.floor = best - width;
      this.frame++;
      this.leavePhones();
      this.startWords();
    }
    return true;
  }

  /** The labels of the best path so far. */
  bestLabels(): number[] {
    const token = this.phones.bestToken();
    return token ? this.history.labelsBefore(token.trace) : [];
  }

  /** The lattice. Where no path ends with a whole word, the best one is cut short. */
  finish(): Hypergraph {
    const { phones, history, lm } = this;
    const goal = history.addNode(this.frame);
    for (let phone = 0; phone < phones.count; phone++) {
      const node = phones.node(phone);
      if (!(this.network.flags[node] & ENDS_UTTERANCE) || phones.exitScore(phone) === -Infinity)
        continue;
      const lmScore =
        this.settings.lmWeight * Math.LN10 * lm.score(phones.lmState(phone), lm.endOfSentence);
      const trace = history.extendTrace(phones.exitTrace(phone), node, this.frame);
      history.addEdge(trace, goal, NO_ENTRY, phones.exitScore(phone) + lmScore, lmScore);
    }
    if (history.scoreOf(goal) === -Infinity) {
      const { trace, score } = phones.bestToken() ?? { trace: 0, score: 0 };
      history.addEdge(trace, goal, NO_ENTRY, score, 0);
      this.exhaustive = false;
    }
    return history.build(goal);
  }

  private leavePhones(): void {
    const { phones, floor } = this;
    for (let phone = 0, count = phones.count; phone < count; phone++) {
      const score = phones.exitScore(phone);
      if (!(score + phones.lookAhead(phone) > floor)) continue;
      const node = phones.node(phone);
      const trace = this.history.extendTrace(phones.exitTrace(phone), node, this.frame);
      if (this.network.flags[node] & ENDS_WORD) {
        this.leaveWord(
          node,
          phones.copy(phone),
          phones.lmState(phone),
          phones.table(phone),
          score,
          trace,
        );
      } else {
        this.leave(
          node,
          phones.copy(phone),
          phones.lmState(phone),
          phones.table(phone),
          score,
          trace,
        );
      }
    }
  }

  private leaveWord(
    node: number,
    copy: number,
    state: number,
    table: number,
    score: number,
    trace: number,
  ): void {
    const { successors, slots } = this.network;
    const least = (this.floor - score) / this.settings.lmWeight;
    for (let at = successors.first[node]; at < successors.first[node + 1]; at++) {
      const root = successors.items[at];
      if (slots[root] === SILENCE || this.lookAhead.ofFirstPhone(table, slots[root]) > least) {
        this.leave(root, copy, state, table, score, trace);
      }
    }
  }

  private leave(
    node: number,
    copy: number,
    state: number,
    table: number,
    score: number,
    trace: number,
  ): void {
    const { lookAhead, floor } = this;
    const { successors, wordEnds, slots, phoneCount } = this.network;
    const { lmWeight } = this.settings;
    for (let at = successors.first[node]; at < successors.first[node + 1]; at++) {
      const next = successors.items[at];
      const outlook = lmWeight * lookAhead.ofSlot(table, slots[next]);
      if (score + outlook > floor)
        this.phones.enter(next, copy, state, table, outlook, score, trace);
    }
    for (let at = wordEnds.first[node]; at < wordEnds.first[node + 1]; at += 2) {
      const entry = wordEnds.items[at];
      if (entry === SILENCE_ENTRY) this.endWord(entry, SILENCE_FAN_OUT, state, score, 0, trace);
      else if (score + lmWeight * lookAhead.ofSlot(table, phoneCount + entry) > floor) {
        this.scoreWord(entry, wordEnds.items[at + 1], state, score, trace);
      }
    }
  }

  private scoreWord(
    entry: number,
    fanOut: number,
    state: number,
    score: number,
    trace: number,
  ): void {
    const { lm, network } = this;
    const { lmWeight, wordPenalty, contextLength } = this.settings;
    const lmScore = lmWeight * Math.LN10 * lm.score(state, network.lmWords[entry]);
    const total = score + lmScore + lmWeight * network.logProbabilities[entry] - wordPenalty;
    if (total > this.floor)
      this.endWord(entry, fanOut, lm.shorten(lm.nextState, contextLength), total, lmScore, trace);
  }

  private endWord(
    entry: number,
    fanOut: number,
    state: number,
    score: number,
    lmScore: number,
    trace: number,
  ): void {
    const { history } = this;
    const head = this.wordEnds.getOrAdd(state, fanOut, history.nodeCount);
    if (head === history.nodeCount) {
      history.addNode(this.frame);
      this.wordEndKeys.push(state);
      this.wordEndKeys.push(fanOut);
    }
    history.addEdge(trace, head, entry, score, lmScore);
  }

  /** Goes on from the best of the lattice nodes that this frame has reached. */
  private startWords(): void {
    const { history, wordEndKeys } = this;
    const first = history.nodeCount - wordEndKeys.length / 2;
    let best = -Infinity;
    for (let node = first; node < history.nodeCount; node++)
      best = Math.max(best, history.scoreOf(node));
    const floor = best - WORD_BEAM_SHARE * this.settings.beam;
    for (let node = first, at = 0; at < wordEndKeys.length; node++, at += 2) {
      if (history.scoreOf(node) >= floor)
        this.startWord(node, wordEndKeys.values[at], wordEndKeys.values[at + 1]);
    }
    wordEndKeys.length = 0;
    this.wordEnds.clear();
  }

  private startWord(origin: number, state: number, fanOut: number): void {
    const { lookAhead, history } = this;
    const { fanOuts, successors, slots } = this.network;
    const table = lookAhead.tableOf(state);
    // What even the likeliest next word costs is charged only once that word has begun.
    const deferred = lookAhead.ofFirstPhone(table, SILENCE);
    const score = history.scoreOf(origin);
    const trace = history.startTrace(origin, this.frame);
    for (let at = fanOuts.first[fanOut]; at < fanOuts.first[fanOut + 1]; at++) {
      const node = fanOuts.items[at];
      let best = -Infinity;
      for (let next = successors.first[node]; next < successors.first[node + 1]; next++) {
        const ahead = lookAhead.ofFirstPhone(table, slots[successors.items[next]]);
        if (ahead > best) best = ahead;
      }
      const outlook = this.settings.lmWeight * (best - deferred);
      if (score + outlook > this.floor) {
        this.phones.enter(
          node,
          this.complete ? origin : state,
          state,
          table,
          outlook,
          score,
          trace,
        );
      }
    }
  }
}
