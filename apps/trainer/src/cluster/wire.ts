import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { crc32 } from 'node:zlib';
import type { ChannelOptions } from '@grpc/grpc-js';
import {
  contentHash,
  mapArrays,
  rewrite,
  type JobTypes,
  type MapResult,
  type TypedArray,
} from '@noisy-channel/core';
import { Assignment } from '@noisy-channel/rpc/cluster';
import { noteTransfer } from '../shared-garbage.js';

// What the coordinator and its nodes agree on beyond cluster.proto.

export interface ShardResult extends Omit<MapResult<JobTypes>, 'cache'> {
  index: number;
}

/** Statistics may be combined across its results, so it counts as a whole or not at all. */
export interface Delivery {
  round: string;
  results: ShardResult[];
}

export const HEARTBEAT_MS: number = 1000;

export const CHANNEL_OPTIONS: ChannelOptions = {
  // HTTP/2's default of 64 KiB in flight would hold a fast network to a few megabytes a second.
  'grpc-node.flow_control_window': 16 * 2 ** 20,
  'grpc.enable_channelz': 0,
  // The timeout is long because a coordinator answers no ping while it updates a large model.
  'grpc.keepalive_time_ms': 10_000,
  'grpc.keepalive_timeout_ms': 60_000,
};

const CHUNK_BYTES = 2 ** 18;

/** Arrays this large travel by themselves, so that one which stays the same is sent once. */
const LARGE_ARRAY_BYTES = 2 ** 18;

export function checksumOf(assignment: Assignment): number {
  return crc32(Assignment.encode(assignment).finish());
}

/** Sends packed data no faster than the stream takes it, and ends the stream. */
export async function sendChunks(
  stream: Writable,
  pieces: readonly Uint8Array[],
  signal: AbortSignal,
): Promise<void> {
  for (const chunk of toChunks(pieces)) {
    if (!stream.write({ chunk })) await once(stream, 'drain', { signal });
    noteTransfer(chunk.length);
  }
  stream.end();
}

export async function* receiveChunks(
  stream: Readable,
  onChunk: (chunk: Uint8Array) => unknown,
): AsyncGenerator<Uint8Array> {
  // A call must outlive its reader, which may stop early and then answer with an error.
  for await (const message of stream.iterator({ destroyOnReturn: false })) {
    const { chunk } = message as { chunk: Uint8Array };
    onChunk(chunk);
    yield chunk;
    noteTransfer(chunk.length);
  }
}

function* toChunks(pieces: readonly Uint8Array[]): Generator<Uint8Array> {
  let gathered: Uint8Array[] = [];
  let room = CHUNK_BYTES;
  for (let piece of pieces) {
    while (piece.length >= room) {
      const last = piece.subarray(0, room);
      yield gathered.length > 0 ? Buffer.concat([...gathered, last]) : last;
      [piece, gathered, room] = [piece.subarray(room), [], CHUNK_BYTES];
    }
    if (piece.length > 0) gathered.push(piece);
    room -= piece.length;
  }
  if (gathered.length > 0) yield Buffer.concat(gathered);
}

/** Puts hashes in the place of the parameters' large arrays. */
export function detachArrays(parameters: unknown): {
  outline: unknown;
  arrays: Map<string, TypedArray>;
} {
  const arrays = new Map<string, TypedArray>();
  const outline = mapArrays(parameters, (array) => {
    if (array.byteLength < LARGE_ARRAY_BYTES) return array;
    const detachedArray = contentHash(array);
    arrays.set(detachedArray, array);
    return { detachedArray };
  });
  return { outline, arrays };
}

export function attachArrays(outline: unknown, arrayOf: (hash: string) => unknown): unknown {
  return rewrite(outline, (node) =>
    'detachedArray' in node ? arrayOf(node.detachedArray as string) : undefined,
  );
}
