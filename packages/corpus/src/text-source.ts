import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';

/** Bytes of text, plain or gzipped, with the name that messages call them by. */
export interface TextSource {
  readonly name: string;
  /** @param buffer Lent by a reader that is done with each chunk before it asks for the next. */
  open(buffer?: Buffer): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** A file's path, or any other source. */
export type TextInput = string | TextSource;

/** Large enough that the cost of a read disappears, small enough to stay in the cache. */
export const READ_BYTES: number = 2 ** 18;

export function toSource(input: TextInput): TextSource {
  if (typeof input !== 'string') return input;
  return {
    name: input,
    open: (buffer) =>
      buffer && statSync(input).isFile()
        ? readInto(buffer, input)
        : createReadStream(input, { highWaterMark: READ_BYTES }),
  };
}

/** On this thread, so that the bytes land in its cache. Timers and sockets get a turn in between. */
async function* readInto(buffer: Buffer, path: string): AsyncGenerator<Uint8Array> {
  const file = openSync(path, 'r');
  try {
    for (let length; (length = readSync(file, buffer)) > 0;) {
      yield buffer.subarray(0, length);
      await setImmediate();
    }
  } finally {
    closeSync(file);
  }
}

/** Text that is already in memory. A line break inside one of the lines counts as a space. */
export function fromLines(lines: readonly string[], name: string = 'the text'): TextSource {
  return {
    name,
    *open(): Generator<Uint8Array> {
      const batch = 4096;
      for (let start = 0; start < lines.length; start += batch) {
        const some = lines.slice(start, start + batch);
        yield Buffer.from(some.map((line) => `${line.replaceAll('\n', ' ')}\n`).join(''));
      }
    },
  };
}
