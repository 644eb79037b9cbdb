import type { Matrix } from '../math/matrix.js';

/** Two minutes say all that normalisation and adaptation need to know of a speaker. */
const BATCH_FRAMES = 12_000;

export function framesIn(pieces: readonly { cepstra: Matrix }[]): number {
  return pieces.reduce((sum, { cepstra }) => sum + cepstra.rows, 0);
}

/** Groups one speaker's audio into the batches that are normalised together. */
export class Batcher<Piece extends { cepstra: Matrix }> {
  readonly held: Piece[] = [];

  /** @param alone Whether each piece is a batch of its own. */
  constructor(private readonly alone: boolean) {}

  /** The batches that are now complete. Half a batch stays back, so that the last is not short. */
  add(piece: Piece): Piece[][] {
    if (this.alone) return [[piece]];
    const { held } = this;
    held.push(piece);
    if (framesIn(held) < 1.5 * BATCH_FRAMES) return [];
    let frames = 0;
    const last = held.findIndex(({ cepstra }) => (frames += cepstra.rows) >= BATCH_FRAMES);
    return [held.splice(0, last + 1)];
  }

  finish(): Piece[][] {
    return this.held.length > 0 ? [this.held.splice(0)] : [];
  }
}
