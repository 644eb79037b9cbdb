/** The coverage with nothing left to translate. */
export const COMPLETE = 0;

/** How a phrase is expected to be left: for its right neighbour, by a jump, or not at all. */
export const STAY = 0;
export const JUMP = 1;
export const STOP = 2;
export const EXITS = 3;

/**
 * What beam search may do next, and what that is worth. A coverage is a set of translated source
 * words, and a move translates one more span. Any call may replace the arrays.
 */
export interface Moves {
  /** The coverage with everything left to translate. */
  readonly initial: number;
  /** For each move: its span, the coverage that it leads to, and its exit. */
  readonly spans: Int32Array;
  readonly results: Int32Array;
  readonly exits: Uint8Array;
  /**
   * The coverage's moves run from here up to `endMove`, by rising span. All leave the first gap within reach; the
   * caller checks the jump to each, since that depends on where the last phrase ended.
   */
  firstMove(coverage: number): number;
  endMove(coverage: number): number;
  /** The score expected after the move, but for its phrase's forward reordering score. */
  futureOf(move: number): number;
  /** What the language models are expected to add to a span's estimate after another span. */
  gain(previous: number, span: number): number;
  /** Two moves have the same place if they leave the same choices, in the same orientations. */
  placeOf(move: number): number;
}
