import { createKernel, type Kernel } from './kernel.js';
import { newMatrix, type Matrix } from './matrix.js';

/** A matrix whose rows start `stride` numbers apart, and so may overlap. */
export interface Rows extends Matrix {
  stride?: number;
}

const TILE_ROWS = 4;
const TILE_COLUMNS = 8;

let scratch: Kernel<'left' | 'right' | 'product'> | undefined;
let capacity = 0;

function roundUp(count: number, step: number): number {
  return step * Math.ceil(count / step);
}

function product(left: Rows, isTransposed: boolean, right: Rows): Matrix {
  const stride = left.stride ?? left.columns;
  const result = newMatrix(isTransposed ? left.columns : left.rows, right.columns);
  const rows = roundUp(result.rows, TILE_ROWS);
  const columns = roundUp(result.columns, TILE_COLUMNS);
  const needed = Math.max(
    left.values.length + TILE_ROWS * stride,
    right.values.length,
    rows * columns,
  );
  if (!scratch || needed > capacity) {
    capacity = 2 * needed;
    scratch = createKernel({ left: capacity, right: capacity, product: capacity });
  }
  const { arrays, routines } = scratch;
  arrays.left.set(left.values);
  arrays.right.set(right.values);
  routines.multiply(
    arrays.left.byteOffset,
    isTransposed ? 1 : stride,
    isTransposed ? stride : 1,
    arrays.right.byteOffset,
    right.stride ?? right.columns,
    rows,
    right.rows,
    columns,
    arrays.product.byteOffset,
  );
  if (columns === result.columns) {
    result.values.set(arrays.product.subarray(0, result.values.length));
    return result;
  }
  const { values } = result;
  for (let row = 0, to = 0, found = arrays.product; row < result.rows; row++) {
    for (let at = row * columns, end = at + result.columns; at < end;) values[to++] = found[at++];
  }
  return result;
}

export function multiply(left: Rows, right: Rows): Matrix {
  return product(left, false, right);
}

/** The transpose of `left`, times `right`. */
export function multiplyTransposed(left: Rows, right: Rows): Matrix {
  return product(left, true, right);
}
