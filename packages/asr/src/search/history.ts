import { FloatList, IntList } from '@noisy-channel/core';
import { HypergraphBuilder, type Hypergraph } from '@noisy-channel/decode';
import { NO_HMM } from './network.js';

/** The entry of an edge that ends the utterance. */
export const NO_ENTRY = -1;
const NONE = -1;

/** One phone of a path: its three tied states, and its frames from `start` up to `end`. */
export interface PhoneSpan {
  states: Int32Array;
  start: number;
  end: number;
}

/**
 * What a pass leaves behind: a lattice whose nodes are tagged with frames, and for each of its
 * labels an entry and a *trace*, the chain of phones that led to it. An edge runs from the last
 * phone of one word up to the last phone of the next.
 */
export class History {
  private readonly builder: HypergraphBuilder = new HypergraphBuilder();
  /** For each lattice node: the score and the label of the best way there. */
  private readonly scores: FloatList = new FloatList();
  private readonly bestLabels: IntList = new IntList();
  /** For each trace: the one before, its phone's HMM and end, and the lattice node it came from. */
  private readonly traces: IntList = new IntList();
  /** For each label: its entry and its trace. */
  private readonly labels: IntList = new IntList();

  /** @param states Those of each HMM. */
  constructor(private readonly states: Int32Array) {}

  /** Forgets everything but the start, which is node 0. */
  restart(): void {
    this.builder.clear();
    this.scores.length = this.bestLabels.length = this.traces.length = this.labels.length = 0;
    this.scores.push(0);
    this.bestLabels.push(NONE);
    this.builder.addStart(0);
  }

  get nodeCount(): number {
    return this.builder.nodeCount;
  }

  addNode(frame: number): number {
    this.scores.push(-Infinity);
    this.bestLabels.push(NONE);
    return this.builder.addNode(frame);
  }

  scoreOf(node: number): number {
    return this.scores.values[node];
  }

  /** The trace of paths that leave a lattice node. */
  startTrace(origin: number, frame: number): number {
    return this.addTrace(NONE, NO_HMM, frame, origin);
  }

  extendTrace(trace: number, hmm: number, end: number): number {
    return this.addTrace(trace, hmm, end, this.originOf(trace));
  }

  /** The frame after a trace's latest phone. */
  endOf(trace: number): number {
    return this.traces.values[4 * trace + 2];
  }

  originOf(trace: number): number {
    return this.traces.values[4 * trace + 3];
  }

  /** @param score Of the whole path, `lmScore` included. */
  addEdge(trace: number, head: number, entry: number, score: number, lmScore: number): void {
    const { labels, scores } = this;
    const label = labels.length >> 1;
    const tail = this.originOf(trace);
    labels.push(entry);
    labels.push(trace);
    this.builder.addArc(tail, head, score - scores.values[tail], label, lmScore);
    if (score <= scores.values[head]) return;
    scores.values[head] = score;
    this.bestLabels.values[head] = label;
  }

  build(goal: number): Hypergraph {
    return this.builder.build(goal);
  }

  entryOf(label: number): number {
    return this.labels.values[2 * label];
  }

  phonesOf(label: number): PhoneSpan[] {
    const traces = this.traces.values;
    const phones: PhoneSpan[] = [];
    for (
      let at = 4 * this.labels.values[2 * label + 1];
      traces[at + 1] !== NO_HMM;
      at = 4 * traces[at]
    ) {
      const states = this.states.subarray(3 * traces[at + 1], 3 * traces[at + 1] + 3);
      phones.push({ states, start: this.endOf(traces[at]), end: traces[at + 2] });
    }
    return phones.reverse();
  }

  /** Where the word before a label's own ends. Undefined if the utterance is over before that. */
  boundaryOf(label: number): number | undefined {
    const traces = this.traces.values;
    let end: number | undefined;
    for (let at = 4 * this.labels.values[2 * label + 1]; traces[at] !== NONE; at = 4 * traces[at])
      end = traces[at + 2];
    return end;
  }

  /** The labels along the best path to where a trace began. */
  labelsBefore(trace: number): number[] {
    const labels: number[] = [];
    for (let label = this.bestLabels.values[this.originOf(trace)]; label !== NONE;) {
      labels.push(label);
      label = this.bestLabels.values[this.originOf(this.labels.values[2 * label + 1])];
    }
    return labels.reverse();
  }

  private addTrace(previous: number, hmm: number, frame: number, origin: number): number {
    const values = this.traces.reserve(4);
    const at = this.traces.length;
    values[at] = previous;
    values[at + 1] = hmm;
    values[at + 2] = frame;
    values[at + 3] = origin;
    this.traces.length += 4;
    return at >> 2;
  }
}
