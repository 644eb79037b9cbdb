import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { DamagedData, pack, unpack, type Allocate } from './packed.js';

/**
 * Writes plain values one at a time, for this user's eyes only, and renames the file into place.
 * It does not wait for the disk: what a power cut damages fails its checksum and is made again.
 */
export function writePacked(path: string, values: Iterable<unknown>): void {
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const partial = `${path}.partial`;
  const file = fs.openSync(partial, 'w', 0o600);
  try {
    try {
      for (const value of values) for (const piece of pack(value)) fs.writeFileSync(file, piece);
    } finally {
      fs.closeSync(file);
    }
    fs.renameSync(partial, path);
  } catch (error) {
    fs.rmSync(partial, { force: true });
    throw error;
  }
}

/** Lends `read` a function that gives the file's next value. */
export function readPacked<T>(
  path: string,
  read: (next: () => unknown) => T,
  allocate?: Allocate,
): T {
  const file = fs.openSync(path, 'r');
  try {
    return read(() => {
      const reader = unpack(allocate);
      let step = reader.next();
      for (; !step.done; step = reader.next()) fill(step.value, file);
      return step.value;
    });
  } finally {
    fs.closeSync(file);
  }
}

function fill(bytes: Uint8Array, file: number): void {
  for (let filled = 0; filled < bytes.length;) {
    const count = fs.readSync(file, bytes, filled, bytes.length - filled, null);
    if (count === 0) throw new DamagedData('the data is cut short');
    filled += count;
  }
}
