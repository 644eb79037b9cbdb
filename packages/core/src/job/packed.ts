import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import {
  ARRAY_TYPES,
  newArray,
  typeNameOf,
  type ArrayType,
  type ArrayTypeName,
  type TypedArray,
} from '../typed-arrays.js';
import type { Stored } from './store.js';

// Plain data as bytes, for checkpoints and the network: the length and CRC-32 of a JSON outline,
// the outline, the typed arrays' bytes in turn, and their CRC-32. Equal data gives equal bytes,
// which V8's serialiser does not promise, so their hash can name the data.

/** Packed data was changed or cut short after it was written. */
export class DamagedData extends Error {
  override readonly name: string = 'DamagedData';
}

export type Allocate = (type: ArrayType, length: number) => TypedArray;

/** Node reads, writes and hashes less than 2 GiB a call. */
const MAX_PIECE = 2 ** 30;
const MAX_OUTLINE = 2 ** 29;

/** The pieces are views of the value's own arrays. */
export function pack(value: unknown): Uint8Array[] {
  const arrays: TypedArray[] = [];
  const outline = Buffer.from(JSON.stringify(toOutline(value, arrays)));
  const pieces = arrays.flatMap(piecesOf);
  return [
    ...piecesOf(Uint32Array.of(outline.length, crc32(outline))),
    outline,
    ...pieces,
    ...piecesOf(Uint32Array.of(checksum(pieces))),
  ];
}

/** Yields the buffers that the caller must fill with the packed bytes, then returns the value. */
export function* unpack(allocate: Allocate = newArray): Generator<Uint8Array, unknown> {
  const [head, tail] = [new Uint32Array(2), new Uint32Array(1)];
  yield* piecesOf(head);
  if (head[0] === 0 || head[0] > MAX_OUTLINE) throw new DamagedData('the data is damaged');
  const outline = Buffer.alloc(head[0]);
  yield outline;
  if (crc32(outline) !== head[1]) throw new DamagedData('the data is damaged');

  const pieces: Uint8Array[] = [];
  const value = fromOutline(JSON.parse(outline.toString()), (type, length) => {
    const array = allocate(type, length);
    pieces.push(...piecesOf(array));
    return array;
  });
  yield* pieces;
  yield* piecesOf(tail);
  if (checksum(pieces) !== tail[0]) throw new DamagedData('the data is damaged');
  return value;
}

/** Unpacks one value from chunks of any sizes. */
export async function unpackStream(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  allocate?: Allocate,
): Promise<unknown> {
  const reader = unpack(allocate);
  let step = reader.next();
  let filled = 0;
  for await (let chunk of chunks) {
    while (chunk.length > 0) {
      if (step.done) throw new DamagedData('the data runs on past its end');
      const taken = chunk.subarray(0, step.value.length - filled);
      step.value.set(taken, filled);
      filled += taken.length;
      chunk = chunk.subarray(taken.length);
      if (filled === step.value.length) [step, filled] = [reader.next(), 0];
    }
  }
  if (!step.done) throw new DamagedData('the data is cut short');
  return step.value;
}

/** The SHA-256 of the packed value, in hexadecimal. */
export function contentHash(value: unknown): string {
  const hash = createHash('sha256');
  for (const piece of pack(value)) hash.update(piece);
  return hash.digest('hex');
}

const knownHashes = new WeakMap<Stored<unknown>, string>();

/** The {@link contentHash} of a stored value, worked out once. */
export function storedHash(stored: Stored<unknown>): string {
  const hash = knownHashes.get(stored) ?? contentHash(stored.load());
  knownHashes.set(stored, hash);
  return hash;
}

export function isHashed(stored: Stored<unknown>): boolean {
  return knownHashes.has(stored);
}

/** What JSON cannot say becomes a list that starts with a tag, and so do lists themselves. */
function toOutline(value: unknown, arrays: TypedArray[]): unknown {
  if (value === undefined) return ['undefined'];
  if (Object.is(value, -0)) return ['number', '-0'];
  if (typeof value === 'number') return Number.isFinite(value) ? value : ['number', String(value)];
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (Array.isArray(value)) return ['list', Array.from(value, (item) => toOutline(item, arrays))];
  if (ArrayBuffer.isView(value) && typeNameOf(value as TypedArray) in ARRAY_TYPES) {
    const array = value as TypedArray;
    arrays.push(array);
    return [typeNameOf(array), array.length];
  }
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    throw new TypeError(`a ${value.constructor.name} is not plain data`);
  }
  return mapValues(value, (item) => toOutline(item, arrays));
}

function fromOutline(outline: unknown, allocate: Allocate): unknown {
  if (typeof outline !== 'object' || outline === null) return outline;
  if (!Array.isArray(outline)) {
    // The store would take this for a place in one of this process's files, and read from it.
    if ('spilledType' in outline) throw new DamagedData('the data refers to a file');
    return mapValues(outline, (item) => fromOutline(item, allocate));
  }
  const [tag, content] = outline as [string, unknown];
  if (tag === 'undefined') return undefined;
  if (tag === 'number') return Number(content);
  if (tag === 'list') return (content as unknown[]).map((item) => fromOutline(item, allocate));
  return allocate(ARRAY_TYPES[tag as ArrayTypeName], content as number);
}

function mapValues(record: object, change: (item: unknown) => unknown): object {
  return Object.fromEntries(Object.entries(record).map(([key, item]) => [key, change(item)]));
}

function piecesOf({ buffer, byteOffset, byteLength }: TypedArray): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  for (let at = 0; at < byteLength; at += MAX_PIECE) {
    pieces.push(new Uint8Array(buffer, byteOffset + at, Math.min(MAX_PIECE, byteLength - at)));
  }
  return pieces;
}

function checksum(pieces: readonly Uint8Array[]): number {
  return pieces.reduce((sum, piece) => crc32(piece, sum), 0);
}
