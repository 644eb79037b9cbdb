import { concatenate } from '@noisy-channel/core';
import { Batcher } from '../data/batcher.js';
import { asMatrix, newMatrix, rowRange, type Matrix } from '../math/matrix.js';

/** A stretch of an utterance that is searched on its own. */
export interface Piece {
  /** The frame of the utterance at which it starts. */
  start: number;
  cepstra: Matrix;
  isLast: boolean;
}

/** Longer audio is cut, which bounds the memory that a search takes. */
const MAX_FRAMES = 3600;
const PAUSE_FRAMES = 30;

/** The middle of the quietest pause in the second and third quarters of the longest piece. */
function findPause({ columns, values }: Matrix): number {
  let [quietest, least, energy] = [0, Infinity, 0];
  for (let first = MAX_FRAMES / 4, frame = first; frame < 3 * first; frame++) {
    energy += values[frame * columns];
    if (frame < first + PAUSE_FRAMES) continue;
    energy -= values[(frame - PAUSE_FRAMES) * columns];
    if (energy < least) [quietest, least] = [frame, energy];
  }
  return quietest - PAUSE_FRAMES / 2;
}

/** Cuts one speaker's utterances into pieces, the same however their cepstra arrive, and batches those. */
export class Cutter {
  private readonly batcher: Batcher<Piece>;
  private held: Float32Array[] = [];
  private frames: number = 0;
  private start: number = 0;

  constructor(
    private readonly columns: number,
    byUtterance: boolean,
  ) {
    this.batcher = new Batcher(byUtterance);
  }

  /** The pieces that wait for their batch to fill. */
  get waiting(): readonly Piece[] {
    return this.batcher.held;
  }

  /** The audio since the latest cut. */
  get open(): Piece {
    if (this.held.length > 1) this.held = [concatenate(Float32Array, this.held)];
    const cepstra =
      this.held.length > 0 ? asMatrix(this.held[0], this.columns) : newMatrix(0, this.columns);
    return { start: this.start, cepstra, isLast: true };
  }

  /** Each of these returns the batches that it completed. */
  push(cepstra: Matrix): Piece[][] {
    const batches: Piece[][] = [];
    this.held.push(cepstra.values);
    this.frames += cepstra.rows;
    while (this.frames > MAX_FRAMES) {
      const { start, cepstra: all } = this.open;
      const cut = findPause(all);
      const piece = asMatrix(rowRange(all, 0, cut).values.slice(), this.columns);
      batches.push(...this.batcher.add({ start, cepstra: piece, isLast: false }));
      this.held = [rowRange(all, cut, all.rows).values];
      this.frames -= cut;
      this.start += cut;
    }
    return batches;
  }

  endUtterance(): Piece[][] {
    const { open } = this;
    this.held = [];
    this.frames = this.start = 0;
    return this.batcher.add(open);
  }

  endSpeaker(): Piece[][] {
    return this.batcher.finish();
  }
}
