/** Numbers row by row. In features, a row is a frame. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float32Array;
}

export function newMatrix(rows: number, columns: number): Matrix {
  return { rows, columns, values: new Float32Array(rows * columns) };
}

export function asMatrix(values: Float32Array, columns: number): Matrix {
  return { rows: values.length / columns, columns, values };
}

/** Rows from `start` up to `end`, without a copy. */
export function rowRange({ columns, values }: Matrix, start: number, end: number): Matrix {
  return asMatrix(values.subarray(start * columns, end * columns), columns);
}

export function pickColumns({ rows, columns, values }: Matrix, wanted: readonly number[]): Matrix {
  const result = newMatrix(rows, wanted.length);
  for (let row = 0, at = 0; row < rows; row++) {
    for (const column of wanted) result.values[at++] = values[row * columns + column];
  }
  return result;
}

export function identity(rows: number, columns: number = rows): Matrix {
  const matrix = newMatrix(rows, columns);
  for (let at = 0; at < Math.min(rows, columns); at++) matrix.values[at * columns + at] = 1;
  return matrix;
}

export function transpose({ rows, columns, values }: Matrix): Matrix {
  const result = newMatrix(columns, rows);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++)
      result.values[column * rows + row] = values[row * columns + column];
  }
  return result;
}
