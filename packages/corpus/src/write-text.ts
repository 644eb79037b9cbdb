import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { writeAtomically, type Chunks } from '@noisy-channel/core';

/** Writes a text file whole or not at all, gzipped if its name ends in `.gz`. */
export async function writeText(path: string, chunks: Chunks): Promise<void> {
  if (!/\.gz$/i.test(path)) return writeAtomically(path, chunks);
  const text = Readable.from(chunks, { highWaterMark: 1 });
  const gzipped = pipeline(text, createGzip({ chunkSize: 2 ** 18 }), () => undefined);
  return writeAtomically(path, gzipped);
}
