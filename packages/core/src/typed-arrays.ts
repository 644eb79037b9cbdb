export type TypedArray =
  | Uint8Array
  | Int8Array
  | Uint16Array
  | Int16Array
  | Uint32Array
  | Int32Array
  | Float32Array
  | Float64Array;

export interface ArrayType<T extends TypedArray = TypedArray> {
  new (buffer: ArrayBufferLike): T;
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
}

export const ARRAY_TYPES = {
  Uint8Array,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  Float32Array,
  Float64Array,
} as const;

export type ArrayTypeName = keyof typeof ARRAY_TYPES;

/** Goes by the tag, which a `Buffer` or an array from another realm has too. */
export function typeNameOf(array: TypedArray): ArrayTypeName {
  return array[Symbol.toStringTag];
}

function typeOf<T extends TypedArray>(array: T): ArrayType<T> {
  return ARRAY_TYPES[typeNameOf(array)] as ArrayType as ArrayType<T>;
}

export function bytesOf(array: TypedArray): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

export function isShared(array: TypedArray): boolean {
  return array.buffer[Symbol.toStringTag] === 'SharedArrayBuffer';
}

export function newArray<T extends TypedArray>(type: ArrayType<T>, length: number): T {
  return new type(new ArrayBuffer(length * type.BYTES_PER_ELEMENT));
}

/** A zeroed array that every thread can use without a copy. */
export function sharedArray<T extends TypedArray>(type: ArrayType<T>, length: number): T {
  return new type(new SharedArrayBuffer(length * type.BYTES_PER_ELEMENT));
}

export function toShared<T extends TypedArray>(array: T): T {
  if (isShared(array)) return array;
  const copy = sharedArray(typeOf(array), array.length);
  copy.set(array);
  return copy;
}

/** The array itself if it has room for `length` elements, else a copy at least twice its size. */
export function withRoom<T extends TypedArray>(array: T, length: number): T {
  if (length <= array.length) return array;
  const grown = newArray(typeOf(array), Math.max(length, 2 * array.length));
  grown.set(array);
  return grown;
}

export function concatenate<T extends TypedArray>(type: ArrayType<T>, pieces: readonly T[]): T {
  const whole = newArray(
    type,
    pieces.reduce((length, piece) => length + piece.length, 0),
  );
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}
