import { growingMemory, KernelFile, PAGE_BYTES } from '@noisy-channel/core';

/** The functions of assembly/index.ts. Their arguments are addresses, counts and factors. */
type Kernel = Record<
  | 'adam'
  | 'addScaled'
  | 'dot'
  | 'gate'
  | 'gateBackward'
  | 'logSoftmax'
  | 'mask'
  | 'multiply'
  | 'rectify'
  | 'rectifyBackward'
  | 'setScaled'
  | 'transpose',
  (...parameters: number[]) => number
>;

const SPARE_PAGES = 16;

const memory = growingMemory();

export const kernel: Kernel = new KernelFile<Kernel>(
  new URL('../../dist/kernel.wasm', import.meta.url),
).instantiate(memory);

/** Rows of floats in the kernel's memory. */
export class Matrix {
  constructor(
    readonly address: number,
    readonly rows: number,
    readonly columns: number,
  ) {}

  get size(): number {
    return this.rows * this.columns;
  }

  get values(): Float32Array {
    return new Float32Array(memory.buffer, this.address, this.size);
  }

  /** The address of a row. */
  row(index: number): number {
    return this.address + 4 * index * this.columns;
  }

  slice(first: number, rows: number): Matrix {
    return new Matrix(this.row(first), rows, this.columns);
  }

  /** Sets a row to a multiple of the floats at an address. */
  setRow(index: number, from: number, scale: number = 1): void {
    kernel.setScaled(this.row(index), from, scale, this.columns);
  }

  /** Adds a multiple of the floats at an address to a row. */
  addToRow(index: number, from: number, scale: number = 1): void {
    kernel.addScaled(this.row(index), from, scale, this.columns);
  }

  dotRow(index: number, other: number): number {
    return kernel.dot(this.row(index), other, this.columns);
  }

  addProduct(left: Matrix, right: Matrix): void {
    const { address, rows, columns } = this;
    kernel.multiply(
      address,
      left.address,
      4 * left.columns,
      4,
      right.address,
      rows,
      right.rows,
      columns,
    );
  }

  /** As {@link addProduct}, with `left` transposed. */
  addTransposedProduct(left: Matrix, right: Matrix): void {
    const { address, rows, columns } = this;
    kernel.multiply(
      address,
      left.address,
      4,
      4 * left.columns,
      right.address,
      rows,
      right.rows,
      columns,
    );
  }
}

/** Hands out the kernel's memory. A thread has one such memory, so a new arena ends the last. */
export class Arena {
  /** Setting this back to an earlier value frees what was handed out since. */
  top: number = PAGE_BYTES;
  /** All the memory. Growing replaces the array. */
  floats: Float32Array = new Float32Array(memory.buffer);

  /** Its content is whatever was there. */
  reserve(rows: number, columns: number): Matrix {
    const matrix = new Matrix(this.top, rows, columns);
    this.top += 4 * matrix.size;
    const missing = this.top - 4 * this.floats.length;
    if (missing > 0) {
      memory.grow(Math.ceil(missing / PAGE_BYTES) + SPARE_PAGES);
      this.floats = new Float32Array(memory.buffer);
    }
    return matrix;
  }

  zeros(rows: number, columns: number): Matrix {
    const matrix = this.reserve(rows, columns);
    this.floats.fill(0, matrix.address / 4, this.top / 4);
    return matrix;
  }

  holding(values: Float32Array): Matrix {
    const matrix = this.reserve(1, values.length);
    matrix.values.set(values);
    return matrix;
  }
}
