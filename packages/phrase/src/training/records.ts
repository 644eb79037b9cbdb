import { withRoom } from '@noisy-channel/core';

// A large corpus has a hundred million phrase pairs, and each crosses the disk twice. As varints
// they take a third of the room of 32-bit words, and a phrase is a byte string to be interned.

const MAX_VARINT_BYTES = 5;

/** Appends varints and length-prefixed fields to a growing array of bytes. */
export class RecordWriter {
  bytes: Uint8Array = new Uint8Array(256);
  length: number = 0;

  number(value: number): void {
    if (this.length + MAX_VARINT_BYTES > this.bytes.length) this.reserve(MAX_VARINT_BYTES);
    const { bytes } = this;
    let rest = value;
    for (; rest > 127; rest >>>= 7) bytes[this.length++] = rest | 128;
    bytes[this.length++] = rest;
  }

  field(from: Uint8Array, start: number, end: number): void {
    this.number(end - start);
    this.copy(from, start, end);
  }

  copy(from: Uint8Array, start: number, end: number): void {
    if (this.length + end - start > this.bytes.length) this.reserve(end - start);
    const { bytes } = this;
    let to = this.length;
    for (let at = start; at < end; at++) bytes[to++] = from[at];
    this.length = to;
  }

  toArray(): Uint8Array {
    return this.bytes.slice(0, this.length);
  }

  private reserve(extra: number): void {
    this.bytes = withRoom(this.bytes, this.length + extra);
  }
}

export class RecordReader {
  at: number = 0;

  constructor(readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  number(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  /** Steps over a field and gives its start; `at` is then its end. */
  field(): number {
    const length = this.number();
    this.at += length;
    return this.at - length;
  }

  /** Reads a field of varints, and gives their number. */
  numbers(into: Int32Array): number {
    const end = this.number() + this.at;
    let count = 0;
    while (this.at < end) into[count++] = this.number();
    return count;
  }
}

/** Records dealt out by the top bits of a hash, so that partitions cover rising ranges of hashes. */
export class PartitionedRecords {
  private readonly writers: RecordWriter[];

  constructor(partitions: number) {
    this.writers = Array.from({ length: partitions }, () => new RecordWriter());
  }

  writerFor(hash: number): RecordWriter {
    return this.writers[((hash >>> 16) * this.writers.length) >>> 16];
  }

  toArrays(): (Uint8Array | undefined)[] {
    return this.writers.map((writer) => (writer.length > 0 ? writer.toArray() : undefined));
  }
}
