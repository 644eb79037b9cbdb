import { createReadStream } from 'node:fs';

/** Bytes of text, plain or gzipped, with the name that messages call them by. */
export interface TextSource {
  readonly name: string;
  open(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** A file's path, or any other source. */
export type TextInput = string | TextSource;

/** Large enough that the cost of a read disappears, small enough to stay in the cache. */
export const READ_BYTES: number = 2 ** 20;

export function toSource(input: TextInput): TextSource {
  if (typeof input !== 'string') return input;
  return { name: input, open: () => createReadStream(input, { highWaterMark: READ_BYTES }) };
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
