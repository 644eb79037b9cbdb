// The layout that FastAutomatonInfo describes. Most states have one n-gram, and it lies inside the
// state's 16 bytes: one cache miss. Other states carry a mask that turns most absent words away.

/** An entry's fields. A state with one n-gram starts with that entry. */
export const ENTRY_SIZE = 3;
export const PROBABILITY = 1;
export const NEXT = 2;

/** A state's fields, where they differ from an entry's. */
export const STATE_SIZE = 4;
export const MASK = 1;
export const LIST = 2;
export const BACKOFF = 3;

/** Neighbouring states back off to neighbouring states, so a byte's offset from a base names one. */
export const OFFSET_BITS = 8;
export const MAX_OFFSET: number = 2 ** OFFSET_BITS - 1;
export const BLOCK_BITS = 5;
export const BLOCK_SIZE: number = 2 ** BLOCK_BITS;

/** Keeps every index below 2^31. */
export const MAX_NGRAMS = 500_000_000;

export function floatsOf(array: Int32Array): Float32Array {
  return new Float32Array(array.buffer, array.byteOffset, array.length);
}
