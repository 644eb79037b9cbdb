import { fstatSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { NoisyError } from '@noisy-channel/core';
import { CHUNK_KEY, MAGIC } from './format.js';
import { FileRecord } from './generated/noisy/model/v1/file.js';

/** Reads the records of an open model file in turn, and sums what it reads. */
export class RecordReader {
  checksum: number = 0;
  private remaining: number;

  constructor(
    private readonly path: string,
    private readonly descriptor: number,
  ) {
    this.remaining = fstatSync(descriptor).size;
  }

  get atEnd(): boolean {
    return this.remaining === 0;
  }

  /** Whether the file starts as a model file does. */
  readMagic(): boolean {
    return this.remaining >= MAGIC.length && MAGIC.equals(this.readBytes(MAGIC.length));
  }

  readRecord(): FileRecord {
    const bytes = this.readBytes(this.readVarint());
    let record: FileRecord;
    try {
      record = FileRecord.decode(bytes);
    } catch (cause) {
      throw this.damaged(cause);
    }
    // The checksum does not cover its own record, and the decoder forgives some wrong lengths.
    if (record.trailer && Buffer.compare(bytes, FileRecord.encode(record).finish()) !== 0) {
      throw this.damaged();
    }
    return record;
  }

  /** Reads chunk records straight into `destination` until it is full. */
  readChunks(destination: ArrayBufferLike): void {
    for (let filled = 0; filled < destination.byteLength;) {
      this.readVarint();
      const key = this.readVarint();
      const length = this.readVarint();
      if (key !== CHUNK_KEY || length > destination.byteLength - filled) throw this.damaged();
      this.fill(new Uint8Array(destination, filled, length));
      filled += length;
    }
  }

  /** Guards every allocation: a damaged length can ask for no more than the file holds. */
  require(bytes: number): void {
    if (bytes > this.remaining) throw this.problem('is cut short');
  }

  damaged(cause?: unknown): NoisyError {
    return this.problem('is damaged', cause);
  }

  private problem(state: string, cause?: unknown): NoisyError {
    const message = `the model file ${this.path} ${state}. Copy or train it again.`;
    return new NoisyError('bad-model', message, { cause });
  }

  private readVarint(): number {
    let value = 0;
    for (let weight = 1; weight < 2 ** 35; weight *= 128) {
      const [byte] = this.readBytes(1);
      value += (byte & 127) * weight;
      if (byte < 128 && value < 2 ** 31) return value;
    }
    throw this.damaged();
  }

  private readBytes(length: number): Uint8Array {
    this.require(length);
    return this.fill(new Uint8Array(length));
  }

  private fill(bytes: Uint8Array): Uint8Array {
    for (let filled = 0; filled < bytes.length;) {
      const read = readSync(this.descriptor, bytes, filled, bytes.length - filled, null);
      if (read === 0) throw this.problem('is cut short');
      filled += read;
    }
    this.remaining -= bytes.length;
    // zlib takes a buffer without storage as a request to start the sum afresh.
    if (bytes.length > 0) this.checksum = crc32(bytes, this.checksum);
    return bytes;
  }
}
