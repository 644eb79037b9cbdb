import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileError, NoisyError } from '../errors.js';
import {
  ARRAY_TYPES,
  bytesOf,
  newArray,
  typeNameOf,
  type ArrayTypeName,
  type TypedArray,
} from '../typed-arrays.js';
import { mapArrays, rewrite } from './plain-data.js';

/** Stands in for a typed array on disk. Any thread of the process can read it back. */
interface SpilledArray {
  spilledType: ArrayTypeName;
  descriptor: number;
  position: number;
  length: number;
}

/** Node reads and writes less than 2 GiB a call. */
const MAX_TRANSFER = 2 ** 30;

/** An append-only temporary file. It is unlinked at once, so not even a kill leaves it behind. */
export class SpillFile {
  size: number = 0;
  private readonly descriptor: number;

  constructor() {
    const path = join(tmpdir(), `noisy-${randomUUID()}`);
    this.descriptor = inTemporaryFolder(() => openSync(path, 'wx+', 0o600));
    unlinkSync(path);
  }

  /** Writes the typed arrays of plain data and returns the rest, for {@link restore}. */
  spill(value: unknown): unknown {
    return mapArrays(value, (array) => inTemporaryFolder(() => this.append(array)));
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private append(array: TypedArray): SpilledArray {
    const { descriptor, size: position } = this;
    transfer(writeSync, descriptor, array, position);
    this.size += array.byteLength;
    return { spilledType: typeNameOf(array), descriptor, position, length: array.length };
  }
}

/** Plain data with its spilled arrays, if it has any, read back. */
export function restore(value: unknown): unknown {
  return rewrite(value, (node) => {
    if (!('spilledType' in node)) return undefined;
    const { spilledType, descriptor, position, length } = node as SpilledArray;
    const array = newArray<TypedArray>(ARRAY_TYPES[spilledType], length);
    transfer(readSync, descriptor, array, position);
    return array;
  });
}

function transfer(
  move: (
    descriptor: number,
    bytes: Uint8Array,
    offset: number,
    length: number,
    at: number,
  ) => number,
  descriptor: number,
  array: TypedArray,
  position: number,
): void {
  const bytes = bytesOf(array);
  for (let done = 0; done < bytes.length;) {
    const piece = bytes.subarray(done, done + MAX_TRANSFER);
    const moved = move(descriptor, piece, 0, piece.length, position + done);
    if (moved === 0) throw new NoisyError('system', 'a temporary file ended early');
    done += moved;
  }
}

function inTemporaryFolder<T>(write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw fileError('write', `temporary files in ${tmpdir()} (set by TMPDIR)`, error);
  }
}
