import { toShared, type TypedArray } from '../typed-arrays.js';

// Everything that a job takes or gives is plain data: numbers, strings, typed arrays, and plain
// objects and arrays of those. Class instances and functions would not reach another thread.

/** Copies the structure of plain data, putting `replace(node)` wherever that is defined. */
export function rewrite(value: unknown, replace: (node: object) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const replacement = replace(value);
  if (replacement !== undefined) return replacement;
  if (ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map((item) => rewrite(item, replace));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, rewrite(item, replace)]),
  );
}

export function mapArrays(value: unknown, replace: (array: TypedArray) => unknown): unknown {
  return rewrite(value, (node) =>
    ArrayBuffer.isView(node) ? replace(node as TypedArray) : undefined,
  );
}

/** The bytes held by the typed arrays in plain data. */
export function byteSize(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  if (ArrayBuffer.isView(value)) return value.byteLength;
  let bytes = 0;
  for (const item of Array.isArray(value) ? value : Object.values(value)) bytes += byteSize(item);
  return bytes;
}

/** The same data with every typed array in shared memory, so that sending it copies nothing. */
export function share<T>(value: T): T {
  return mapArrays(value, toShared) as T;
}
