import { concatenate, withRoom } from '@noisy-channel/core';

/** Sparse rows: row `r` has the entries from `offsets[r]` up to `offsets[r + 1]`, in any order. */
export interface CountTable {
  offsets: Int32Array;
  columns: Int32Array;
  counts: Float32Array;
}

export function emptyTable(rows: number): CountTable {
  const offsets = new Int32Array(rows + 1);
  return { offsets, columns: new Int32Array(0), counts: new Float32Array(0) };
}

export function rowCount({ offsets }: CountTable): number {
  return offsets.length - 1;
}

/** Builds a table row by row, summing in a dense array so that no pair is ever hashed. */
export class TableBuilder {
  private readonly offsets: Int32Array;
  private columns: Int32Array = new Int32Array(1024);
  private counts: Float32Array = new Float32Array(1024);
  private rows: number = 0;
  /** The current row's sums, and the columns that have one. */
  private readonly sums: Float32Array;
  private readonly touched: Int32Array;
  /** How many of `touched` are in use. */
  private pending: number = 0;

  constructor(mostRows: number, columns: number) {
    this.offsets = new Int32Array(mostRows + 1);
    this.sums = new Float32Array(columns);
    this.touched = new Int32Array(columns + 1);
  }

  /** Counts must be above zero. */
  add(column: number, count: number): void {
    if (this.sums[column] === 0) this.touched[this.pending++] = column;
    this.sums[column] += count;
  }

  /** Adds a row of another table, with its columns renamed if `rename` is given. */
  addRow({ offsets, columns, counts }: CountTable, row: number, rename?: Int32Array): void {
    const { sums, touched } = this;
    let { pending } = this;
    for (let entry = offsets[row], end = offsets[row + 1]; entry < end; entry++) {
      const column = rename ? rename[columns[entry]] : columns[entry];
      touched[pending] = column;
      pending += +(sums[column] === 0);
      sums[column] += counts[entry];
    }
    this.pending = pending;
  }

  /** Ends the row, without the sums that are below both `rowFloor` and their column's floor. */
  endRow(rowFloor: number = 0, columnFloors: Float32Array = this.sums): void {
    const { sums, touched, pending } = this;
    let size = this.offsets[this.rows];
    const columns = (this.columns = withRoom(this.columns, size + pending));
    const counts = (this.counts = withRoom(this.counts, size + pending));
    for (let index = 0; index < pending; index++) {
      const column = touched[index];
      const sum = sums[column];
      columns[size] = column;
      counts[size] = sum;
      size += +(sum >= rowFloor) | +(sum >= columnFloors[column]);
      sums[column] = 0;
    }
    this.pending = 0;
    this.offsets[++this.rows] = size;
  }

  /** The rows that have ended since the last call. */
  take(): CountTable {
    const offsets = this.offsets.slice(0, this.rows + 1);
    const size = offsets[this.rows];
    this.rows = 0;
    return { offsets, columns: this.columns.slice(0, size), counts: this.counts.slice(0, size) };
  }
}

/** The rows of several tables, one table after another. */
export function stackTables(tables: readonly CountTable[]): CountTable {
  const offsets = new Int32Array(tables.reduce((rows, table) => rows + rowCount(table), 1));
  let row = 0;
  for (const table of tables) {
    const start = offsets[row];
    for (let own = 1; own < table.offsets.length; own++)
      offsets[++row] = start + table.offsets[own];
  }
  const columns = tables.map((table) => table.columns);
  const counts = tables.map((table) => table.counts);
  return {
    offsets,
    columns: concatenate(Int32Array, columns),
    counts: concatenate(Float32Array, counts),
  };
}

/** The indices of `keys`, grouped by key: group `k` is from `starts[k]` up to `starts[k + 1]`. */
export function groupBy(
  keys: Int32Array,
  keyCount: number,
): { starts: Int32Array; members: Int32Array } {
  const starts = new Int32Array(keyCount + 2);
  for (let index = 0; index < keys.length; index++) starts[keys[index] + 2]++;
  for (let key = 2; key < starts.length; key++) starts[key] += starts[key - 1];
  const members = new Int32Array(keys.length);
  for (let index = 0; index < keys.length; index++) members[starts[keys[index] + 1]++] = index;
  return { starts, members };
}

/** The table with empty rows added, up to `rows` in all. */
export function withRows(table: CountTable, rows: number): CountTable {
  const offsets = new Int32Array(rows + 1).fill(table.columns.length);
  offsets.set(table.offsets);
  return { ...table, offsets };
}
