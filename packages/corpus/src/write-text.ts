import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { writeTogether, type Chunks } from '@noisy-channel/core';

/** Writes a text file whole or not at all, gzipped if its name ends in `.gz`. */
export function writeText(path: string, chunks: Chunks): Promise<void> {
  return writeTexts([[path, chunks]]);
}

/** `writeText` for all the files or none, in a `folder` that is made if it is missing. */
export function writeTexts(
  files: [path: string, chunks: Chunks][],
  folder?: string,
): Promise<void> {
  return writeTogether(
    files.map(([path, chunks]) => [path, /\.gz$/i.test(path) ? gzip(chunks) : chunks]),
    folder,
  );
}

/** A generator, so that nothing is read before the file's turn. */
async function* gzip(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const text = Readable.from(chunks, { highWaterMark: 1 });
  yield* pipeline(text, createGzip({ chunkSize: 2 ** 18 }), () => undefined);
}
