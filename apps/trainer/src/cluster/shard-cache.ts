import * as fs from 'node:fs';
import { join } from 'node:path';
import {
  byteSize,
  fileError,
  pack,
  readPacked,
  sharedArray,
  writePacked,
} from '@noisy-channel/core';

/** Nothing else in the folder is ever counted or removed. */
const OWN_FILE = /^[\da-f]{64}(\.partial)?$/;

/** The folder is looked over each time this share of the limit has been written. */
const HEADROOM = 1 / 16;
const BLOCK_BYTES = 4096;

/** Shards on a node's disk, by content hash. Those unused for longest make room for new ones. */
export class ShardCache {
  private room: number = 0;

  constructor(
    private readonly folder: string,
    private readonly limit: number,
  ) {
    try {
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      fs.accessSync(folder, fs.constants.W_OK);
      this.makeRoom(0);
    } catch (error) {
      throw fileError('write', `the cache folder ${folder} (set by --cache)`, error);
    }
  }

  /** A file that is missing or damaged is simply not found. */
  get(hash: string): { value: unknown } | undefined {
    const path = this.pathOf(hash);
    try {
      const value = readPacked(path, (next) => next(), sharedArray);
      fs.utimesSync(path, new Date(), new Date());
      return { value };
    } catch {
      return undefined;
    }
  }

  put(hash: string, value: unknown): void {
    const path = this.pathOf(hash);
    const bytes = onDisk(byteSize(pack(value)));
    if (bytes > this.limit) return;
    try {
      if (bytes > this.room) this.makeRoom(bytes);
      this.room -= bytes;
      writePacked(path, [value]);
    } catch {
      // A full disk costs only another fetch.
    }
  }

  private pathOf(hash: string): string {
    if (!OWN_FILE.test(hash)) throw new Error('a shard is not named by a SHA-256');
    return join(this.folder, hash);
  }

  /** Goes by the folder and not by memory, as other nodes on this machine may share it. */
  private makeRoom(bytes: number): void {
    this.room = Math.max(bytes, this.limit * HEADROOM);
    const files = fs
      .readdirSync(this.folder)
      .filter((name) => OWN_FILE.test(name))
      .flatMap((name) => {
        const path = join(this.folder, name);
        const stats = fs.statSync(path, { throwIfNoEntry: false });
        return stats ? { path, bytes: onDisk(stats.size), used: stats.mtimeMs } : [];
      })
      .sort((first, second) => second.used - first.used);
    let free = this.limit - this.room;
    for (const file of files) if ((free -= file.bytes) < 0) fs.rmSync(file.path, { force: true });
  }
}

function onDisk(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;
}
