import { concatenate } from '@noisy-channel/core';
import { asMatrix, newMatrix, rowRange, type Matrix } from '../math/matrix.js';
import type { Rows } from '../math/multiply.js';

/** A feature depends on this many frames on each side of its own. */
const CONTEXT_FRAMES = 4;
export const WINDOW_FRAMES: number = 2 * CONTEXT_FRAMES + 1;

/** Repeats the first and the last frame, so that every frame has its context. */
function padEdges({ rows, columns, values }: Matrix): Matrix {
  const padded = newMatrix(rows + 2 * CONTEXT_FRAMES, columns);
  padded.values.set(values, CONTEXT_FRAMES * columns);
  for (let copy = 0; copy < CONTEXT_FRAMES && rows > 0; copy++) {
    padded.values.set(values.subarray(0, columns), copy * columns);
    padded.values.set(values.subarray(-columns), (CONTEXT_FRAMES + rows + copy) * columns);
  }
  return padded;
}

/** A row for each frame, which runs through it and its context. */
export function contextWindows(cepstra: Matrix): Required<Rows> {
  const { rows, columns } = cepstra;
  const { values } = padEdges(cepstra);
  return { rows, columns: WINDOW_FRAMES * columns, stride: columns, values };
}

/** Joins each frame with its slope over five frames, and with the slope of that slope. */
export function addDerivatives(cepstra: Matrix): Matrix {
  const { rows, columns } = cepstra;
  const padded = padEdges(cepstra).values;
  const features = newMatrix(rows, 3 * columns);
  const { values } = features;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const at = (row + CONTEXT_FRAMES) * columns + column;
      const back1 = padded[at - columns];
      const ahead1 = padded[at + columns];
      const back2 = padded[at - 2 * columns];
      const ahead2 = padded[at + 2 * columns];
      const outer =
        padded[at - 3 * columns] +
        padded[at + 3 * columns] +
        padded[at - 4 * columns] +
        padded[at + 4 * columns];
      const to = 3 * row * columns + column;
      values[to] = padded[at];
      values[to + columns] = 0.1 * (ahead1 - back1 + 2 * (ahead2 - back2));
      values[to + 2 * columns] =
        0.01 * (4 * (outer - back1 - ahead1) + back2 + ahead2 - 10 * padded[at]);
    }
  }
  return features;
}

/** Applies a function of whole utterances, which looks no further than the context, to a stream. */
export class ContextStream {
  private held: Float32Array = new Float32Array(0);
  /** How many of the held frames are only there as context for the others. */
  private done: number = 0;

  constructor(
    private readonly columns: number,
    private readonly transform: (cepstra: Matrix) => Matrix,
  ) {}

  /** The features of the frames whose context is now complete. */
  push(cepstra: Matrix): Matrix {
    const frames = asMatrix(concatenate(Float32Array, [this.held, cepstra.values]), this.columns);
    const ready = Math.max(this.done, frames.rows - CONTEXT_FRAMES);
    const features = rowRange(this.transform(frames), this.done, ready);
    this.done = Math.min(ready, CONTEXT_FRAMES);
    this.held = frames.values.slice((ready - this.done) * this.columns);
    return features;
  }

  finish(): Matrix {
    const frames = asMatrix(this.held, this.columns);
    return rowRange(this.transform(frames), this.done, frames.rows);
  }
}
