import { IntList } from '@noisy-channel/core';
import type { Pronouncer } from '../lexicon/pronouncer.js';
import { ANY_WORD, FIRST_IN_WORD, LAST_IN_WORD, SILENCE, triphone } from '../model/phones.js';

export const NO_WORD_INDEX = -1;

/** A node's flags. */
export const INITIAL = 1;
export const FINAL = 2;

/**
 * Every way to say some transcripts, as phones in context: each pronunciation, with or without a
 * silence between words. It knows nothing of tied states, so it serves every stage of training.
 */
export interface TranscriptGraphs {
  /** The nodes of each transcript. A node's successors come after it. */
  firstNode: Int32Array;
  triphones: Int32Array;
  /** The place in its transcript of each node's word. */
  words: Int32Array;
  flags: Int32Array;
  firstSuccessor: Int32Array;
  successors: Int32Array;
}

/** Each word's pronunciations. A silent word has none. */
export type Transcript = readonly (readonly (readonly number[])[])[];

/** A word without a pronunciation becomes the phone that stands for any word. */
export function pronounceAll(pronouncer: Pronouncer, words: readonly string[]): Transcript {
  return words.map((word) => {
    const spoken = pronouncer.pronounce(word).map(({ phones }) => phones);
    return spoken.length === 0 ? [[ANY_WORD]] : spoken.filter(({ length }) => length > 0);
  });
}

interface Node {
  id: number;
  left: number;
  phone: number;
  right: number;
  flags: number;
  successors: number[];
}

class Builder {
  readonly nodes: Node[] = [];
  readonly triphones: IntList = new IntList();
  readonly words: IntList = new IntList();

  addTranscript(transcript: Transcript): void {
    const spoken = [...transcript.keys()].filter((word) => transcript[word].length > 0);
    const edgePhones = (index: number, end: number): number[] => [
      ...new Set([
        SILENCE,
        ...(transcript[spoken[index]] ?? []).map((phones) => phones.at(end) ?? SILENCE),
      ]),
    ];
    let silence = this.addSilence([]);
    let ends: Node[] = [];
    silence.flags = INITIAL;
    spoken.forEach((word, index) => {
      const [lefts, rights] = [edgePhones(index - 1, -1), edgePhones(index + 1, 0)];
      const chains = transcript[word].map((phones) => this.addWord(word, phones, lefts, rights));
      for (const start of chains.flatMap((chain) => chain[0])) {
        if (index === 0) start.flags = INITIAL;
        const before = ends.filter(
          ({ phone, right }) => phone === start.left && right === start.phone,
        );
        for (const node of start.left === SILENCE ? [silence] : before)
          node.successors.push(start.id);
      }
      ends = chains.flatMap((chain) => chain[chain.length - 1]);
      silence = this.addSilence(ends);
    });
    for (const node of [...ends, silence]) node.flags |= FINAL;
  }

  /** Returns the nodes of each phone: the outer ones have one for each neighbour. */
  private addWord(
    word: number,
    phones: readonly number[],
    lefts: number[],
    rights: number[],
  ): Node[][] {
    const last = phones.length - 1;
    const chain = phones.map((phone, at) => {
      const place = (at === 0 ? FIRST_IN_WORD : 0) + (at === last ? LAST_IN_WORD : 0);
      return (at === 0 ? lefts : [phones[at - 1]]).flatMap((left) =>
        (at === last ? rights : [phones[at + 1]]).map((right) =>
          this.addNode(word, left, phone, right, place),
        ),
      );
    });
    for (let at = 0; at < last; at++) {
      for (const node of chain[at]) node.successors.push(...chain[at + 1].map(({ id }) => id));
    }
    return chain;
  }

  private addSilence(ends: readonly Node[]): Node {
    const silence = this.addNode(NO_WORD_INDEX, SILENCE, SILENCE, SILENCE, 0);
    for (const end of ends) if (end.right === SILENCE) end.successors.push(silence.id);
    return silence;
  }

  private addNode(word: number, left: number, phone: number, right: number, place: number): Node {
    const node = { id: this.nodes.length, left, phone, right, flags: 0, successors: [] };
    this.nodes.push(node);
    this.triphones.push(triphone(left, phone, right, place));
    this.words.push(word);
    return node;
  }
}

export function buildGraphs(transcripts: readonly Transcript[]): TranscriptGraphs {
  const builder = new Builder();
  const { nodes } = builder;
  const firstNode = new Int32Array(transcripts.length + 1);
  transcripts.forEach((transcript, index) => {
    builder.addTranscript(transcript);
    firstNode[index + 1] = nodes.length;
  });
  const firstSuccessor = new Int32Array(nodes.length + 1);
  for (const { id, successors } of nodes)
    firstSuccessor[id + 1] = firstSuccessor[id] + successors.length;
  return {
    firstNode,
    triphones: builder.triphones.toArray(),
    words: builder.words.toArray(),
    flags: Int32Array.from(nodes, ({ flags }) => flags),
    firstSuccessor,
    successors: Int32Array.from(nodes.flatMap(({ successors }) => successors)),
  };
}
