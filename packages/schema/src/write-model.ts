import { crc32 } from 'node:zlib';
import { BinaryWriter } from '@bufbuild/protobuf/wire';
import {
  ARRAY_TYPES,
  bytesOf,
  typeNameOf,
  writeAtomically,
  type TypedArray,
} from '@noisy-channel/core';
import { CHUNK_BYTES, CHUNK_KEY, ELEMENT_TYPES, FORMAT_VERSION, MAGIC } from './format.js';
import { FileRecord, type Entry } from './generated/noisy/model/v1/file.js';
import type { Model, ModelPart, StreamedArray } from './model.js';

type AnyArray = TypedArray | StreamedArray;

/** Writes a model file whole or not at all. Equal models give equal bytes. */
export async function writeModel(path: string, model: Model<AnyArray>): Promise<void> {
  await writeAtomically(path, sealed(encodeModel(model)));
}

function* sealed(pieces: Iterable<Uint8Array>): Generator<Uint8Array> {
  let checksum = 0;
  for (const piece of pieces) {
    checksum = crc32(piece, checksum);
    yield piece;
  }
  yield encodeRecord({ trailer: { checksum } });
}

function* encodeModel({ kind, options, inputs, root }: Model<AnyArray>): Generator<Uint8Array> {
  yield MAGIC;
  yield encodeRecord({
    header: {
      kind,
      formatVersion: FORMAT_VERSION,
      options: toEntries(options),
      inputs: toEntries(inputs),
    },
  });
  yield* encodePart(root, []);
}

function* encodePart(part: ModelPart<AnyArray>, path: string[]): Generator<Uint8Array> {
  yield encodeRecord({ part: { path, type: part.type, message: part.message } });
  for (const [name, array] of byName(part.arrays)) yield* encodeArray(name, streamed(array));
  for (const [name, child] of byName(part.parts)) yield* encodePart(child, [...path, name]);
}

function* encodeArray(name: string, array: StreamedArray): Generator<Uint8Array> {
  const { type, length } = array;
  yield encodeRecord({ array: { name, elementType: ELEMENT_TYPES[type], length } });
  const total = length * ARRAY_TYPES[type].BYTES_PER_ELEMENT;
  let written = 0;
  for (const piece of array.pieces()) {
    for (let rest = bytesOf(piece); rest.length > 0;) {
      const intoChunk = written % CHUNK_BYTES;
      if (intoChunk === 0) yield chunkPrefix(Math.min(CHUNK_BYTES, total - written));
      const slice = rest.subarray(0, CHUNK_BYTES - intoChunk);
      yield slice;
      written += slice.length;
      rest = rest.subarray(slice.length);
    }
  }
  if (written !== total) throw new Error(`array ${name} has ${written} bytes, not ${total}`);
}

/** All of a chunk's record but the bytes, which can then go to the file without a copy. */
function chunkPrefix(bytes: number): Uint8Array {
  const field = new BinaryWriter().uint32(CHUNK_KEY).uint32(bytes).finish();
  return new BinaryWriter()
    .uint32(field.length + bytes)
    .raw(field)
    .finish();
}

function encodeRecord(record: FileRecord): Uint8Array {
  return new BinaryWriter().bytes(FileRecord.encode(record).finish()).finish();
}

function streamed(array: AnyArray): StreamedArray {
  if (!ArrayBuffer.isView(array)) return array;
  return { type: typeNameOf(array), length: array.length, pieces: () => [array] };
}

function toEntries(values: Model['options']): Entry[] {
  return byName(values).map(([name, value]) => ({ name, value: String(value) }));
}

function byName<T>(values: Record<string, T>): [string, T][] {
  return Object.entries(values).sort(([left], [right]) => (left < right ? -1 : 1));
}
