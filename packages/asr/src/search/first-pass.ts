import { IntList, PairMap } from '@noisy-channel/core';
import type { Hypergraph } from '@noisy-channel/decode';
import type { LanguageModel } from '@noisy-channel/lm';
import type { Matrix } from '../math/matrix.js';
import { transitionsOf, type Hmms } from '../model/acoustic-model.js';
import { PhoneDurations } from '../model/durations.js';
import type { Scorer } from '../model/emissions.js';
import { SILENCE } from '../model/phones.js';
import { ActivePhones } from './active-phones.js';
import { SILENCE_ENTRY } from './entries.js';
import { History, NO_ENTRY } from './history.js';
import { LookAhead } from './look-ahead.js';
import { ENDS_UTTERANCE, ENDS_WORD, NO_HMM, SILENCE_FAN_OUT, type Network } from './network.js';

export interface PassSettings {
  lmWeight: number;
  wordPenalty: number;
  beam: number;
  maxActive: number;
  /** How many words of history the pass tells apart. */
  contextLength: number;
  /**
   * Whether to keep paths apart by their last word even where the language model does not. Without
   * it, the lattice of a unigram model holds little but the best path.
   */
  rivals: boolean;
  shouldStop?: () => boolean;
}

const FRAMES_BETWEEN_POLLS = 8;

/** Word ends of one frame compete within this share of the beam. */
const WORD_BEAM_SHARE = 0.6;

/**
 * Frame-synchronous beam search through copies of the network, one for each *context*: a state of
 * the language model or, for rivals in its empty state, the complement of the last word.
 */
export class FirstPass {
  readonly history: History;
  /** Whether the pass has dropped no path, but for recombining it with a better one. */
  exhaustive: boolean = true;
  /** Whether it also keeps apart paths that began at different lattice nodes, and so loses none. */
  complete: boolean = false;
  private readonly scorer: Scorer;
  private readonly durations: PhoneDurations | undefined;
  private readonly phones: ActivePhones;
  private settings: PassSettings = {
    lmWeight: 1,
    wordPenalty: 0,
    beam: 0,
    maxActive: 0,
    contextLength: 0,
    rivals: false,
  };
  /** The frame under way, in the utterance and in the loaded features. */
  private frame: number = 0;
  private row: number = 0;
  /** What a path must beat: with that frame's emission, without it, and at a word's end. */
  private floor: number = -Infinity;
  private exitFloor: number = -Infinity;
  private wordFloor: number = -Infinity;
  /** For each lattice node: its context, its fan-out and, once it is left, its look-ahead table. */
  private readonly contexts: IntList = new IntList();
  private readonly fanOuts: IntList = new IntList();
  private readonly tables: IntList = new IntList();
  /** The lattice nodes of the current frame, by their context and fan-out. */
  private readonly newNodes: PairMap = new PairMap();

  /** @param lookAhead Passes may share one, if they are never under way together. */
  constructor(
    model: Hmms,
    private readonly network: Network,
    private readonly lm: LanguageModel,
    private readonly lookAhead: LookAhead = new LookAhead(network, lm),
  ) {
    this.history = new History(network.states);
    this.scorer = model.emissions.scorer();
    if (model.durations?.weight)
      this.durations = new PhoneDurations(model.durations, network.states);
    this.phones = new ActivePhones(network.states, transitionsOf(model));
  }

  begin(settings: PassSettings): void {
    const { lm, contexts, fanOuts, tables } = this;
    const { lmWeight, wordPenalty, beam, maxActive, contextLength, rivals, shouldStop } = settings;
    this.settings = { lmWeight, wordPenalty, beam, maxActive, contextLength, rivals, shouldStop };
    this.exhaustive = beam === Infinity;
    this.complete = beam === Infinity && maxActive === Infinity;
    this.frame = this.phones.count = contexts.length = fanOuts.length = tables.length = 0;
    this.floor = -Infinity;
    this.lookAhead.trim();
    this.history.restart();
    contexts.push(lm.shorten(lm.beginState, contextLength));
    fanOuts.push(SILENCE_FAN_OUT);
  }

  /** Goes on through more frames. Returns false if it was told to stop. */
  advance(features: Matrix): boolean {
    this.scorer.load(features);
    for (this.row = 0; this.row < features.rows; this.row++, this.frame++) {
      if (this.row % FRAMES_BETWEEN_POLLS === 0 && this.settings.shouldStop?.()) return false;
      this.step();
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
    phones.listAllExits();
    const { integers, scores } = phones.exits;
    for (let exit = 0; exit < scores.length; exit++) {
      const [node, hmm, , before] = integers.values.subarray(4 * exit);
      if (!(this.network.flags[node] & ENDS_UTTERANCE)) continue;
      const trace = history.extendTrace(before, hmm, this.frame);
      const state = this.stateOf(this.contexts.values[history.originOf(trace)]);
      const lmScore = this.settings.lmWeight * Math.LN10 * lm.score(state, lm.endOfSentence);
      history.addEdge(trace, goal, NO_ENTRY, this.exitScore(exit) + lmScore, lmScore);
    }
    if (history.scoreOf(goal) === -Infinity) {
      const { trace, score } = phones.bestToken() ?? { trace: history.startTrace(0, 0), score: 0 };
      history.addEdge(trace, goal, NO_ENTRY, score, 0);
      this.exhaustive = false;
    }
    return history.build(goal);
  }

  /** Tokens move within their phones first, which sets the floor for those that enter new ones. */
  private step(): void {
    const { phones } = this;
    const { beam, maxActive } = this.settings;
    this.exitFloor = this.wordFloor = this.floor;
    const best = phones.advance(this.scorer, this.row, this.floor);
    const width = phones.count > maxActive ? phones.beamHolding(maxActive, best, beam) : beam;
    if (width < Infinity) this.exhaustive = false;
    this.floor = best - width;
    if (this.frame === 0) this.start();
    else this.leavePhones();
    this.startWords();
  }

  /** Speech may begin with a silence, or as if one had just ended. */
  private start(): void {
    const { history, network } = this;
    const silence = network.fanOuts.items[network.fanOuts.first[SILENCE_FAN_OUT]];
    this.startWords();
    const trace = history.extendTrace(history.startTrace(0, 0), NO_HMM, 0);
    this.leaveWord(silence, this.copyOf(0), this.tables.values[0], 0, trace);
  }

  private stateOf(context: number): number {
    return context < 0 ? this.lm.emptyState : context;
  }

  private copyOf(origin: number): number {
    return this.complete ? origin : this.contexts.values[origin];
  }

  private exitScore(exit: number): number {
    const { integers, scores } = this.phones.exits;
    if (!this.durations) return scores.values[exit];
    const frames = this.frame - this.history.endOf(integers.values[4 * exit + 3]);
    return scores.values[exit] + this.durations.score(integers.values[4 * exit + 1], frames);
  }

  private leavePhones(): void {
    const { history } = this;
    const { flags } = this.network;
    const { integers, scores } = this.phones.exits;
    const exits = integers.values;
    for (let exit = 0; exit < scores.length; exit++) {
      const node = exits[4 * exit];
      const copy = exits[4 * exit + 2];
      const score = this.exitScore(exit);
      const trace = history.extendTrace(exits[4 * exit + 3], exits[4 * exit + 1], this.frame);
      const table = this.tables.values[history.originOf(trace)];
      if (flags[node] & ENDS_WORD) this.leaveWord(node, copy, table, score, trace);
      else this.leave(node, copy, table, score, trace);
    }
  }

  private leaveWord(node: number, copy: number, table: number, score: number, trace: number): void {
    const { first, items } = this.network.arcs;
    const least = (this.exitFloor - score) / this.settings.lmWeight;
    for (let at = first[node]; at < first[node + 1]; at += 3) {
      const phone = items[at + 1];
      if (phone === SILENCE || this.lookAhead.ofFirstPhone(table, phone) > least)
        this.leave(items[at], copy, table, score, trace);
    }
  }

  private leave(node: number, copy: number, table: number, score: number, trace: number): void {
    const { lookAhead, scorer, exitFloor, floor, row } = this;
    const { arcs, wordEnds, states, phoneCount } = this.network;
    const { lmWeight } = this.settings;
    for (let at = arcs.first[node], end = arcs.first[node + 1]; at < end; at += 3) {
      const outlook = lmWeight * lookAhead.ofSlot(table, arcs.items[at + 1]);
      if (score + outlook <= exitFloor) continue;
      const hmm = arcs.items[at + 2];
      const total = score + outlook + scorer.score(states[3 * hmm], row);
      if (total > floor) this.phones.enter(arcs.items[at], hmm, copy, outlook, total, trace);
    }
    for (let at = wordEnds.first[node], end = wordEnds.first[node + 1]; at < end; at += 2) {
      const entry = wordEnds.items[at];
      const outlook =
        entry === SILENCE_ENTRY ? 0 : lmWeight * lookAhead.ofSlot(table, phoneCount + entry);
      if (score + outlook > exitFloor) this.endWord(entry, wordEnds.items[at + 1], score, trace);
    }
  }

  private endWord(entry: number, fanOut: number, score: number, trace: number): void {
    const { lm, network, history } = this;
    const { lmWeight, wordPenalty, beam, contextLength, rivals } = this.settings;
    let context = this.contexts.values[history.originOf(trace)];
    let lmScore = 0;
    if (entry !== SILENCE_ENTRY) {
      lmScore = lmWeight * Math.LN10 * lm.score(this.stateOf(context), network.lmWords[entry]);
      score += lmScore + lmWeight * network.logProbabilities[entry] - wordPenalty;
    }
    if (score <= this.wordFloor) return;
    this.wordFloor = Math.max(this.wordFloor, score - WORD_BEAM_SHARE * beam);
    if (entry !== SILENCE_ENTRY) {
      context = lm.shorten(lm.nextState, contextLength);
      if (rivals && context === lm.emptyState) context = ~network.words[entry];
    }
    const head = this.newNodes.getOrAdd(context, fanOut, history.nodeCount);
    if (head === history.nodeCount) {
      history.addNode(this.frame);
      this.contexts.push(context);
      this.fanOuts.push(fanOut);
    }
    history.addEdge(trace, head, entry, score, lmScore);
  }

  /** Goes on from the best of the lattice nodes that this frame has reached. */
  private startWords(): void {
    const { history, tables } = this;
    for (let node = tables.length; node < history.nodeCount; node++) {
      const isGood = history.scoreOf(node) >= this.wordFloor;
      tables.push(isGood ? this.lookAhead.tableOf(this.stateOf(this.contexts.values[node])) : 0);
      if (isGood) this.startWord(node, tables.values[node]);
    }
    this.newNodes.clear();
  }

  private startWord(origin: number, table: number): void {
    const { lookAhead, history, scorer, exitFloor, floor, row } = this;
    const { fanOuts, arcs, states } = this.network;
    const { lmWeight } = this.settings;
    // What even the likeliest next word costs is charged only once that word has begun.
    const deferred = lookAhead.ofFirstPhone(table, SILENCE);
    const score = history.scoreOf(origin);
    const trace = history.startTrace(origin, this.frame);
    const fanOut = this.fanOuts.values[origin];
    const copy = this.copyOf(origin);
    for (let at = fanOuts.first[fanOut], end = fanOuts.first[fanOut + 1]; at < end; at += 3) {
      const node = fanOuts.items[at];
      const hmm = fanOuts.items[at + 2];
      const sounded = score + scorer.score(states[3 * hmm], row);
      if (sounded <= floor) continue;
      let best = -Infinity;
      for (let next = arcs.first[node]; next < arcs.first[node + 1]; next += 3) {
        const ahead = lookAhead.ofFirstPhone(table, arcs.items[next + 1]);
        if (ahead > best) best = ahead;
      }
      const outlook = lmWeight * (best - deferred);
      if (score + outlook > exitFloor && sounded + outlook > floor)
        this.phones.enter(node, hmm, copy, outlook, sounded + outlook, trace);
    }
  }
}
