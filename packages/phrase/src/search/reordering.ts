/** The order of a reordering table's columns: these three backward, then the same three forward. */
export const MONOTONE = 0;
export const SWAP = 1;
export const DISCONTINUOUS = 2;
export const FORWARD = 3;

/** How a phrase lies to the one translated before it. The first follows an empty one at 0. */
export function orientationOf(
  previousStart: number,
  previousEnd: number,
  start: number,
  end: number,
): number {
  if (start === previousEnd) return MONOTONE;
  return end === previousStart ? SWAP : DISCONTINUOUS;
}
