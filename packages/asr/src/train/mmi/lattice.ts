import { IntList } from '@noisy-channel/core';
import { HypergraphBuilder, NO_LABEL, tailOf, type Hypergraph } from '@noisy-channel/decode';
import { PhoneSpansBuilder, type PhoneSpans, type PlacedPhone } from '../../align/phone-spans.js';

/**
 * What a shard's utterances might be taken for, as one lattice that runs through them all. An edge
 * weighs only what the language model says of it, since the acoustics change with every round.
 */
export interface TrainingLattice {
  graph: Hypergraph;
  /** The phones of each label are `phones` from `firstPhone[label]` up to `firstPhone[label + 1]`. */
  firstPhone: Int32Array;
  phones: Int32Array;
  spans: PhoneSpans;
  /** The labels of what was really said: one edge across each utterance. */
  references: Int32Array;
}

/** A stretch of a path. */
export interface Arc {
  weight: number;
  phones: readonly PlacedPhone[];
}

export class TrainingLatticeBuilder {
  private readonly graph: HypergraphBuilder = new HypergraphBuilder();
  private readonly spans: PhoneSpansBuilder = new PhoneSpansBuilder();
  private readonly firstPhone: IntList = new IntList();
  private readonly phones: IntList = new IntList();
  private readonly references: IntList = new IntList();
  private goal: number = this.graph.addStart();

  /**
   * Adds an utterance. The reference becomes a path too, since the search may have missed it.
   * @param offset The utterance's first frame in the shard.
   */
  add(offset: number, reference: Arc, rivals: Hypergraph, arcOf: (edge: number) => Arc): void {
    const { graph, goal: start } = this;
    const base = graph.nodeCount;
    for (let node = 0; node < rivals.nodeCount; node++) {
      const head = graph.addNode();
      for (let edge = rivals.firstEdge[node]; edge < rivals.firstEdge[node + 1]; edge++) {
        const tail = tailOf(rivals, edge);
        if (tail < 0) graph.addArc(start, head, 0, NO_LABEL);
        else this.addArc(base + tail, head, arcOf(edge), offset);
      }
    }
    this.goal = graph.nodeCount - 1;
    this.references.push(this.firstPhone.length);
    this.addArc(start, this.goal, reference, offset);
  }

  finish(): TrainingLattice {
    this.firstPhone.push(this.phones.length);
    return {
      graph: this.graph.build(this.goal),
      firstPhone: this.firstPhone.toArray(),
      phones: this.phones.toArray(),
      spans: this.spans.finish(),
      references: this.references.toArray(),
    };
  }

  private addArc(tail: number, head: number, { weight, phones }: Arc, offset: number): void {
    this.graph.addArc(tail, head, weight, this.firstPhone.length);
    this.firstPhone.push(this.phones.length);
    for (const phone of phones) this.phones.push(this.spans.add(phone, offset));
  }
}
