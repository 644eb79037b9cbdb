/** The order of a reordering table's columns: these three backward, then the same three forward. */
export const MONOTONE = 0;
export const SWAP = 1;
export const DISCONTINUOUS = 2;
export const ORIENTATIONS = 3;

/** Where an option's backward score lies among the reordering scores of all options. */
export function reorderingIndex(option: number, orientation: number): number {
  return 2 * ORIENTATIONS * option + orientation;
}

export function forwardIndex(option: number, orientation: number): number {
  return reorderingIndex(option, ORIENTATIONS + orientation);
}
