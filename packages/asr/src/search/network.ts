/** A node's flags. It is a word's last phone (or a silence), and its successors are roots. */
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
 * *roots*, nodes without states for one pair of last and first phone, and those to first phones.
 */
export interface Network {
  /** Three tied states for each node. */
  states: Int32Array;
  flags: Uint8Array;
  successors: Lists;
  /** For each node, pairs of an entry and its fan-out. */
  wordEnds: Lists;
  /** The nodes of each fan-out. The first fan-out is silence. */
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
  slots: Int32Array;
  slotParents: Lists;
  /** The best natural log probability in each slot, without any context. */
  unigrams: Float32Array;
  /** The entries of each of the language model's words. */
  entriesOfWord: Lists;
}

export const SILENCE_FAN_OUT = 0;
