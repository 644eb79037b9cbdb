/** A node's flags. It is a word's last phone (or a silence), and its arcs lead to roots. */
export const ENDS_WORD = 1;
/** It may end an utterance. */
export const ENDS_UTTERANCE = 2;

/** Lists of integers: list `i` is `items` from `first[i]` up to `first[i + 1]`. */
export interface Lists {
  first: Int32Array;
  items: Int32Array;
}

/**
 * The lexicon as a prefix tree of phone HMMs with cross-word contexts. It knows no word history,
 * so it is small and quick to build whatever the language model. It is plain data.
 *
 * A word is known once all but its last phone are past. There a *word end* leads to a *fan-out*:
 * the last phone's HMMs for every next phone, which all words that end alike share. Those lead to
 * *roots*, nodes without an HMM for one pair of last and first phone, and those to first phones.
 *
 * An *arc* is three integers: a node, its slot and its HMM. A search turns most arcs down, and so
 * need not touch their nodes.
 */
export interface Network {
  /** Three tied states for each HMM. */
  states: Int32Array;
  /** For each node: its flags, its arcs, and pairs of an entry that ends there and its fan-out. */
  flags: Uint8Array;
  arcs: Lists;
  wordEnds: Lists;
  /** The arcs of each fan-out. The first fan-out is silence. */
  fanOuts: Lists;

  /** For each entry. */
  words: Int32Array;
  lmWords: Int32Array;
  logProbabilities: Float32Array;

  /**
   * A *slot* is a set of words that lie ahead of some nodes. The first slots are the phones, for
   * the words that start with each; one for each entry follows.
   */
  phoneCount: number;
  slotParents: Lists;
  /** The best natural log probability in each slot, without any context. */
  unigrams: Float32Array;
  /** The entries of each of the language model's words. */
  entriesOfWord: Lists;
}

export const SILENCE_FAN_OUT = 0;
export const NO_HMM = -1;
