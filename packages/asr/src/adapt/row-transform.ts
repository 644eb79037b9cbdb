import { asMatrix, identity, rowRange, type Matrix } from '../math/matrix.js';
import { Cholesky, dot } from '../math/symmetric.js';

/** A transform's log likelihood is frames × log |det| − Σ (w G w / 2 − w k) over its rows w. */
export interface RowStatistics {
  frames: number;
  /** G for each row of the transform. */
  quadratic: Matrix;
  /** k for each row. */
  linear: Matrix;
}

const RIDGE = 1e-6;

/**
 * A linear transform of features, with any further column as a shift. It starts as the identity and
 * improves one row at a time (Gales 1998), which serves MLLT and fMLLR alike.
 */
export class RowTransform {
  private readonly values: Float64Array;
  /** The transposed inverse of the square part, whose rows are the cofactors to scale. */
  private readonly cofactors: Float64Array;

  constructor(
    private readonly rows: number,
    private readonly columns: number,
  ) {
    this.values = Float64Array.from(identity(rows, columns).values);
    this.cofactors = this.values.slice();
  }

  get matrix(): Matrix {
    return asMatrix(Float32Array.from(this.values), this.columns);
  }

  improve({ frames, quadratic, linear }: RowStatistics, sweeps: number): void {
    const problems = Array.from({ length: this.rows }, (_, row) => {
      const solver = new Cholesky(rowRange(quadratic, row, row + 1).values, this.columns, RIDGE);
      const fit = solver.solve(Float64Array.from(rowRange(linear, row, row + 1).values));
      return { solver, fit, cofactors: this.rowOf(this.cofactors, row) };
    });
    const direction = new Float64Array(this.columns);
    for (let sweep = 0; sweep < sweeps; sweep++) {
      problems.forEach(({ solver, fit, cofactors }, row) => {
        direction.set(cofactors);
        solver.solve(direction);
        const [a, b] = [dot(cofactors, direction), dot(cofactors, fit)];
        // The root of a x² + b x = frames that keeps the determinant's sign.
        const step = (Math.sqrt(b * b + 4 * a * frames) - b) / (2 * a);
        const own = this.rowOf(this.values, row);
        for (let at = 0; at < own.length; at++) own[at] = step * direction[at] + fit[at];
        this.updateCofactors(row, own, cofactors);
      });
    }
  }

  private rowOf(values: Float64Array, row: number): Float64Array {
    return values.subarray(row * this.columns, (row + 1) * this.columns);
  }

  /** Sherman and Morrison's update, for a change in one row. */
  private updateCofactors(changed: number, row: Float64Array, own: Float64Array): void {
    const { rows, columns, cofactors } = this;
    const growth = dot(row, own);
    for (let at = 0; at < rows; at++) own[at] /= growth;
    for (let other = 0; other < rows; other++) {
      if (other === changed) continue;
      let overlap = 0;
      for (let at = 0; at < rows; at++) overlap += row[at] * cofactors[other * columns + at];
      for (let at = 0; at < rows; at++) cofactors[other * columns + at] -= overlap * own[at];
    }
  }
}
