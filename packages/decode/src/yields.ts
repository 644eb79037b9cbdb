import { IntList, PairMap } from '@noisy-channel/core';

/**
 * The words (numbers of at least 0) that a label writes. They follow those of the edge's tails,
 * unless {@link tailSlot}s among them say where each tail's words go.
 */
export type WordsOf = (label: number) => ArrayLike<number>;

/** Stands for the words of an edge's tail, counted from 0. */
export function tailSlot(index: number): number {
  return ~index;
}

/** For graphs whose labels are the words themselves. */
export const LABEL_IS_WORD: WordsOf = (label) => [label];

const EMPTY = 0;

/** Numbers word sequences, as the nodes of a trie: equal sequences get equal numbers. */
export class Yields {
  private readonly children: PairMap = new PairMap();
  private readonly parents: IntList = new IntList();
  private readonly lastWords: IntList = new IntList();

  /** The sequence that an edge makes of its own `symbols` and its tails' sequences. */
  combine(symbols: ArrayLike<number>, tails: readonly number[]): number {
    let hasSlots = false;
    for (let at = 0; at < symbols.length; at++) hasSlots ||= symbols[at] < 0;
    let sequence = EMPTY;
    if (!hasSlots) for (const tail of tails) sequence = this.join(sequence, tail);
    for (let at = 0; at < symbols.length; at++) {
      const symbol = symbols[at];
      sequence = symbol < 0 ? this.join(sequence, tails[~symbol]) : this.append(sequence, symbol);
    }
    return sequence;
  }

  words(sequence: number): number[] {
    const words: number[] = [];
    for (let at = sequence; at !== EMPTY; at = this.parents.values[at - 1]) {
      words.push(this.lastWords.values[at - 1]);
    }
    return words.reverse();
  }

  private join(first: number, second: number): number {
    if (first === EMPTY) return second;
    return this.words(second).reduce((sequence, word) => this.append(sequence, word), first);
  }

  private append(sequence: number, word: number): number {
    const longer = this.children.getOrAdd(sequence, word, this.parents.length + 1);
    if (longer > this.parents.length) {
      this.parents.push(sequence);
      this.lastWords.push(word);
    }
    return longer;
  }
}
