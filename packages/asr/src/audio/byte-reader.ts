import { closeSync, openSync, readSync } from 'node:fs';
import { fileError, NoisyError } from '@noisy-channel/core';

/** The bytes of an audio file, with the name that messages call them by. */
export interface AudioSource {
  readonly name: string;
  open(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** A file's path, its whole content, or any other source. */
export type AudioInput = string | Uint8Array | AudioSource;

/** Small enough that even well-compressed audio decodes to a few megabytes at a time. */
const CHUNK_BYTES = 2 ** 16;

function* fileChunks(path: string): Generator<Uint8Array> {
  // A corpus is thousands of small files, for which a stream costs more than the features do.
  const descriptor = openSync(path, 'r');
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(descriptor, chunk);
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

function toAudioSource(input: AudioInput): AudioSource {
  if (typeof input === 'string') return { name: input, open: () => fileChunks(input) };
  return 'open' in input ? input : { name: 'the audio', open: () => [input] };
}

async function* chunksOf(source: AudioSource): AsyncGenerator<Buffer, void> {
  try {
    for await (const chunk of source.open()) {
      yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    }
  } catch (error) {
    throw fileError('read', source.name, error);
  }
}

/** Reads an input from front to back, holding no more of it than was asked for. */
export class ByteReader {
  readonly name: string;
  private readonly chunks: AsyncGenerator<Buffer, void>;
  private held: Buffer = Buffer.alloc(0);

  constructor(input: AudioInput) {
    const source = toAudioSource(input);
    this.name = source.name;
    this.chunks = chunksOf(source);
  }

  /** The next bytes, which stay unread. Fewer than `length` only at the end. */
  async peek(length: number): Promise<Buffer> {
    while (this.held.length < length) {
      const { done, value } = await this.chunks.next();
      if (done) break;
      this.held = this.held.length === 0 ? value : Buffer.concat([this.held, value]);
    }
    return this.held.subarray(0, length);
  }

  /** Reads part of a header, which must be there. */
  async take(length: number): Promise<Buffer> {
    const bytes = await this.peek(length);
    if (bytes.length < length) throw this.error('it ends before any audio. Copy it again.');
    this.held = this.held.subarray(length);
    return bytes;
  }

  async skip(length: number): Promise<void> {
    for (let left = length; left > 0; left -= CHUNK_BYTES) {
      await this.take(Math.min(left, CHUNK_BYTES));
    }
  }

  /** Reads up to `limit` bytes, in pieces that are multiples of `unit`. */
  async *pieces(limit: number = Infinity, unit: number = 1): AsyncGenerator<Buffer> {
    for (let left = limit; left >= unit && (await this.peek(unit)).length === unit;) {
      const available = Math.min(this.held.length, left, Math.max(CHUNK_BYTES, unit));
      const piece = await this.take(available - (available % unit));
      left -= piece.length;
      yield piece;
    }
  }

  async close(): Promise<void> {
    await this.chunks.return();
  }

  error(problem: string): NoisyError {
    return new NoisyError('bad-input', `cannot read ${this.name}: ${problem}`);
  }
}
