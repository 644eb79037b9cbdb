import { FloatList, IntList } from '@noisy-channel/core';
import { HypergraphBuilder, type Hypergraph } from '@noisy-channel/decode';

/** The entry of an edge that ends the utterance. */
export const NO_ENTRY = -1;
const NONE = -1;

/** One phone of a path. */
export interface PhoneSpan {
  node: number;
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
  /** For each trace: the one before, its phone's node and end, and the lattice node it came from. */
  private readonly traces: IntList = new IntList();
  /** For each label: its entry and its trace. */
  private readonly labels: IntList = new IntList();

  /** Forgets everything, and returns the start node. */
  restart(): number {
    this.builder.clear();
    this.scores.length = this.bestLabels.length = this.traces.length = this.labels.length = 0;
    this.scores.push(0);
    this.bestLabels.push(NONE);
    return this.builder.addStart(0);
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
    return this.addTrace(NONE, NONE, frame, origin);
  }

  extendTrace(trace: number, node: number, end: number): number {
    return this.addTrace(trace, node, end, this.originOf(trace));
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
    for (let at = 4 * this.labels.values[2 * label + 1]; traces[at] !== NONE; at = 4 * traces[at]) {
      phones.push({ node: traces[at + 1], start: traces[4 * traces[at] + 2], end: traces[at + 2] });
    }
    return phones.reverse();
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

  private addTrace(previous: number, node: number, frame: number, origin: number): number {
    const values = this.traces.reserve(4);
    const at = this.traces.length;
    values[at] = previous;
    values[at + 1] = node;
    values[at + 2] = frame;
    values[at + 3] = origin;
    this.traces.length += 4;
    return at >> 2;
  }
}
