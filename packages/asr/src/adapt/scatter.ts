import { asMatrix, newMatrix, rowRange, type Matrix } from '../math/matrix.js';
import { multiplyTransposed } from '../math/multiply.js';

/** Gives each frame a last column of 1, through which a matrix can also shift it. */
export function withOnes({ rows, columns, values }: Matrix): Matrix {
  const extended = newMatrix(rows, columns + 1);
  const result = extended.values;
  for (let row = 0, from = 0, to = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) result[to++] = values[from++];
    result[to++] = 1;
  }
  return extended;
}

/** The states that have frames, and for each a row that sums its frames' outer products. */
export interface Scatters {
  states: number[];
  products: Matrix;
}

/** @param states Each frame's state, or a negative number to leave it out. */
export function scatterByState(frames: Matrix, states: Int32Array): Scatters {
  const { columns, values } = frames;
  const next = new Int32Array(states.reduce((most, state) => Math.max(most, state), 0) + 2);
  for (const state of states) if (state >= 0) next[state + 1]++;
  const seen = [...next.keys()].filter((state) => next[state + 1] > 0);
  for (let state = 1; state < next.length; state++) next[state] += next[state - 1];
  const sorted = asMatrix(new Float32Array(values.length), columns);
  for (let frame = 0, result = sorted.values; frame < states.length; frame++) {
    if (states[frame] < 0) continue;
    const to = columns * next[states[frame]]++;
    for (let at = 0; at < columns; at++) result[to + at] = values[frame * columns + at];
  }
  const products = newMatrix(seen.length, columns * columns);
  seen.forEach((state, row) => {
    const own = rowRange(sorted, state > 0 ? next[state - 1] : 0, next[state]);
    products.values.set(multiplyTransposed(own, own).values, row * products.columns);
  });
  return { states: seen, products };
}
