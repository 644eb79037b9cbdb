/** Solves equations in a symmetric positive definite matrix, as a lower triangle times its transpose. */
export class Cholesky {
  private readonly lower: Float64Array;

  /** @param ridge The share by which the diagonal is raised, which keeps rounding from making it singular. */
  constructor(
    matrix: ArrayLike<number>,
    private readonly size: number,
    ridge: number,
  ) {
    const lower = (this.lower = new Float64Array(size * size));
    for (let row = 0; row < size; row++) {
      for (let column = 0; column <= row; column++) {
        let rest = matrix[row * size + column];
        const least = ridge * Math.max(rest, ridge);
        for (let at = 0; at < column; at++)
          rest -= lower[row * size + at] * lower[column * size + at];
        lower[row * size + column] =
          column < row
            ? rest / lower[column * size + column]
            : Math.sqrt(Math.max(rest, 0) + least);
      }
    }
  }

  /** Each of these divides the vector in place: by the triangle, by its transpose, and by both. */
  whiten(vector: Float64Array): Float64Array {
    const { lower, size } = this;
    for (let row = 0; row < size; row++) {
      let rest = vector[row];
      for (let at = 0; at < row; at++) rest -= lower[row * size + at] * vector[at];
      vector[row] = rest / lower[row * size + row];
    }
    return vector;
  }

  whitenTransposed(vector: Float64Array): Float64Array {
    const { lower, size } = this;
    for (let row = size - 1; row >= 0; row--) {
      const value = (vector[row] /= lower[row * size + row]);
      for (let at = 0; at < row; at++) vector[at] -= lower[row * size + at] * value;
    }
    return vector;
  }

  solve(vector: Float64Array): Float64Array {
    return this.whitenTransposed(this.whiten(vector));
  }
}

const JACOBI_SWEEPS = 12;
const NEGLIGIBLE = 1e-9;

/** Turns two rows, or with other steps two columns, into their rotated pair. */
function rotate(
  values: Float64Array,
  [first, second]: [number, number],
  step: number,
  size: number,
  angle: number,
): void {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  for (let at = 0; at < size * step; at += step) {
    const a = values[first + at];
    const b = values[second + at];
    values[first + at] = cos * a + sin * b;
    values[second + at] = cos * b - sin * a;
  }
}

/** A symmetric matrix's eigenvectors, from the greatest eigenvalue down, by Jacobi's method. */
export function eigenvectors(matrix: ArrayLike<number>, size: number): Float64Array[] {
  const values = Float64Array.from(matrix);
  const vectors = values.map((_, at) => Number(at % (size + 1) === 0));
  const diagonal = (at: number): number => values[at * size + at];
  const least = NEGLIGIBLE * values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  for (let sweep = 0; sweep < JACOBI_SWEEPS; sweep++) {
    for (let p = 0; p < size; p++) {
      for (let q = p + 1; q < size; q++) {
        if (Math.abs(values[p * size + q]) <= least) continue;
        const angle = Math.atan((2 * values[p * size + q]) / (diagonal(p) - diagonal(q))) / 2;
        rotate(values, [p * size, q * size], 1, size, angle);
        rotate(values, [p, q], size, size, angle);
        rotate(vectors, [p * size, q * size], 1, size, angle);
      }
    }
  }
  return Array.from({ length: size }, (_, at) => at)
    .sort((a, b) => diagonal(b) - diagonal(a))
    .map((at) => vectors.subarray(at * size, (at + 1) * size));
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}
