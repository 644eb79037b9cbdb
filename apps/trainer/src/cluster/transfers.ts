import { createHash } from 'node:crypto';
import { status, type ServiceError } from '@grpc/grpc-js';
import { DamagedData, pack, sharedArray, unpackStream } from '@noisy-channel/core';
import type { CoordinatorServiceClient } from '@noisy-channel/rpc/cluster';
import { receiveChunks, sendChunks, type Delivery } from './wire.js';

type Direction = 'down' | 'up';

/** The round is over, or another node was first. That is nobody's fault. */
export class Unwanted extends Error {}

/**
 * A node's way of moving data to and from its coordinator, until `signal` ends the session. One
 * transfer runs in each direction, so the coordinator's memory grows with nodes and not with threads.
 */
export class Transfers {
  private readonly calls: Set<{ cancel(): void }> = new Set();
  private readonly last: Record<Direction, Promise<unknown>> = {
    down: Promise.resolve(),
    up: Promise.resolve(),
  };

  constructor(
    private readonly client: CoordinatorServiceClient,
    readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => {
      for (const call of this.calls) call.cancel();
    });
  }

  /** Its arrays are in shared memory, ready for the worker threads. */
  fetch(round: string, hash: string): Promise<unknown> {
    return this.inTurn('down', () => this.download(round, hash));
  }

  deliver(delivery: Delivery): Promise<void> {
    return this.inTurn('up', () => this.upload(delivery));
  }

  private inTurn<T>(direction: Direction, transfer: () => Promise<T>): Promise<T> {
    const result = this.last[direction].then(() => {
      this.signal.throwIfAborted();
      return transfer();
    });
    this.last[direction] = Promise.allSettled([result]).then(() => undefined);
    return result;
  }

  private async download(round: string, hash: string): Promise<unknown> {
    const call = this.client.fetch({ round, hash });
    // Cancelling a call raises an error on it, when nothing may be reading any more.
    call.on('error', () => undefined);
    this.calls.add(call);
    const digest = createHash('sha256');
    try {
      const chunks = receiveChunks(call, (chunk) => digest.update(chunk));
      const value = await unpackStream(chunks, sharedArray);
      if (digest.digest('hex') !== hash) throw new DamagedData();
      return value;
    } catch (cause) {
      if (cause instanceof DamagedData) throw new Error('data was damaged on its way', { cause });
      throw (cause as Partial<ServiceError>).code === status.NOT_FOUND ? new Unwanted() : cause;
    } finally {
      call.cancel();
      this.calls.delete(call);
    }
  }

  private async upload(delivery: Delivery): Promise<void> {
    const pieces = pack(delivery);
    const answered = new AbortController();
    const accepted = await new Promise((resolve, reject) => {
      const call = this.client.deliver((error, response) => {
        if (error) reject(error);
        else resolve(response.accepted);
        answered.abort();
      });
      this.calls.add(call);
      answered.signal.addEventListener('abort', () => this.calls.delete(call));
      sendChunks(call, pieces, answered.signal).catch(reject);
    });
    if (!accepted) throw new Unwanted();
  }
}
