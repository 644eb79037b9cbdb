import { isUtf8 } from 'node:buffer';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { fileError, lineError, type NoisyError } from '@noisy-channel/core';
import { READ_BYTES, toSource, type TextInput, type TextSource } from './text-source.js';

export const MAX_LINE_BYTES: number = 256 * 2 ** 20;

const LINE_FEED = 0x0a;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/** Whole lines of valid UTF-8, each ending in a line feed. Nothing else ends a line. */
export interface TextBlock {
  bytes: Buffer;
  /** The number of the block's first line, from 1. */
  firstLine: number;
  lines: number;
}

/** Puts a block together from its pieces, and counts its line feeds. */
type Join = (pieces: Uint8Array[]) => Omit<TextBlock, 'firstLine'>;

/** Streams a text as it arrives, without its byte order mark. Every text reader starts here. */
export async function* readBlocks(
  input: TextInput,
  join: Join = joinLines,
): AsyncGenerator<TextBlock> {
  const source = toSource(input);
  let firstLine = 1;
  let pending: Uint8Array[] = [];
  let pendingBytes = 0;
  for await (const chunk of decompressed(source)) {
    const end = chunk.lastIndexOf(LINE_FEED) + 1;
    if (end > 0) {
      const block = toBlock(source.name, join([...pending, chunk.subarray(0, end)]), firstLine);
      firstLine += block.lines;
      pending = [];
      pendingBytes = 0;
      yield block;
    }
    pending.push(Buffer.from(chunk.subarray(end)));
    pendingBytes += chunk.length - end;
    if (pendingBytes > MAX_LINE_BYTES) {
      const problem = `longer than the limit of ${MAX_LINE_BYTES / 2 ** 20} MiB. Put one sentence on a line.`;
      throw lineError(source.name, firstLine, problem, 'limit');
    }
  }
  if (pendingBytes === 0) return;
  const last = toBlock(source.name, join([...pending, Uint8Array.of(LINE_FEED)]), firstLine);
  if (firstLine === 1 && last.bytes.subarray(0, -2).includes('\r')) {
    throw lineError(
      source.name,
      1,
      'lines end in a lone CR. Save the file with LF or CRLF endings.',
    );
  }
  if (last.bytes.length > 1) yield last;
}

/** Streams a text's lines as strings, a batch at a time, without their LF or CRLF. */
export async function* readLineBatches(input: TextInput): AsyncGenerator<string[]> {
  for await (const { bytes } of readBlocks(input)) {
    yield bytes.toString().split(/\r?\n/).slice(0, -1);
  }
}

export async function readLines(input: TextInput): Promise<string[]> {
  const batches: string[][] = [];
  for await (const batch of readLineBatches(input)) batches.push(batch);
  return batches.flat();
}

async function* decompressed(source: TextSource): AsyncGenerator<Uint8Array> {
  const chunks = (async function* (): AsyncGenerator<Uint8Array> {
    // One buffer, which stays in the cache, takes a third of the time of fresh ones.
    yield* source.open(Buffer.allocUnsafe(READ_BYTES));
  })();
  try {
    const first = await chunks.next();
    if (first.done) return;
    if (first.value[0] !== 0x1f || first.value[1] !== 0x8b) {
      yield first.value;
      yield* chunks;
      return;
    }
    const copies = (async function* (): AsyncGenerator<Uint8Array> {
      yield Buffer.from(first.value);
      for await (const chunk of chunks) yield Buffer.from(chunk);
    })();
    // A failure anywhere in the pipeline also ends the iteration over its last stream.
    yield* pipeline(copies, createGunzip({ chunkSize: READ_BYTES }), () => undefined);
  } catch (error) {
    throw fileError('read', source.name, error);
  } finally {
    // Not awaited, since the pipeline may be waiting on a pipe that has stalled.
    chunks.return(undefined).catch(() => undefined);
  }
}

function joinLines(pieces: Uint8Array[]): ReturnType<Join> {
  const bytes = Buffer.concat(pieces);
  let lines = 0;
  for (let at = 0; at < bytes.length; at = bytes.indexOf(LINE_FEED, at) + 1) lines++;
  return { bytes, lines };
}

function toBlock(name: string, { bytes, lines }: ReturnType<Join>, firstLine: number): TextBlock {
  if (firstLine === 1 && BYTE_ORDER_MARK.equals(bytes.subarray(0, 3))) bytes = bytes.subarray(3);
  if (!isText(bytes)) throw encodingError(name, bytes, firstLine);
  return { bytes, firstLine, lines };
}

/** UTF-16 without a byte order mark can pass as UTF-8, but for its zero bytes. */
function isText(bytes: Buffer): boolean {
  return isUtf8(bytes) && !bytes.includes(0);
}

function encodingError(name: string, bytes: Buffer, firstLine: number): NoisyError {
  for (let start = 0, line = firstLine; ; line++) {
    const end = bytes.indexOf(LINE_FEED, start) + 1;
    const text = bytes.subarray(start, end);
    start = end;
    if (isText(text)) continue;
    const likely = text.includes(0) ? 'UTF-16 or not text' : 'Latin-1 or another old encoding';
    return lineError(name, line, `invalid UTF-8; it may be ${likely}. Save the file as UTF-8.`);
  }
}
