import { status } from '@grpc/grpc-js';
import type { Batch } from '../engine-cache.js';
import type { Method, Response } from '../methods.js';
import type { AnswerOptions, DecoderPool } from '../pool.js';
import type { Answers } from '../worker.js';
import { CallError } from './call-error.js';
import type { Revision } from './catalog.js';
import type { Telemetry } from './telemetry.js';

export interface Capacity {
  /** How many requests may wait for a thread. */
  queue: number;
  /** How many streaming calls may be open. */
  streams: number;
  /** The seconds after which a search is stopped, whatever its call's deadline. */
  timeLimit: number;
}

/** Bounds the work that the server takes on, in number and in time. */
export class WorkQueue {
  private calls: number = 0;
  private streams: number = 0;

  constructor(
    private readonly pool: DecoderPool,
    private readonly capacity: Capacity,
    private readonly telemetry: Telemetry,
  ) {}

  get threads(): number {
    return this.pool.threads;
  }

  /** Takes a place for a unary call, or refuses it at once. Call the result to give it back. */
  admitCall(): () => void {
    if (this.calls >= this.pool.threads + this.capacity.queue) throw exhausted('the queue is full');
    this.calls++;
    return () => this.calls--;
  }

  /** An admitted stream is never refused later: it is slowed down by not being read. */
  admitStream(): () => void {
    if (this.streams >= this.capacity.streams) throw exhausted('too many streams are open');
    this.telemetry.streams.set(++this.streams);
    return () => {
      this.telemetry.streams.set(--this.streams);
    };
  }

  /** Runs a batch within the time limit, and keeps its model loaded meanwhile. */
  async answer<M extends Method>(
    revision: Revision,
    batch: Omit<Batch<M>, 'model'>,
    { signal, thread }: AnswerOptions,
  ): Promise<Answers<Response<M>>> {
    signal?.throwIfAborted();
    const { timeLimit } = this.capacity;
    const stopper = new AbortController();
    const passOn = (): void => {
      stopper.abort(signal?.reason);
    };
    const timer = setTimeout(
      () => {
        const problem = `the server's time limit of ${timeLimit} seconds stopped the search.`;
        stopper.abort(new CallError(status.DEADLINE_EXCEEDED, problem));
      },
      1000 * timeLimit * batch.requests.length,
    );
    signal?.addEventListener('abort', passOn);
    const { model } = revision.retain();
    this.telemetry.batches.inc();
    try {
      return await this.pool.answer({ ...batch, model }, { signal: stopper.signal, thread });
    } finally {
      this.telemetry.batches.dec();
      revision.release();
      signal?.removeEventListener('abort', passOn);
      clearTimeout(timer);
    }
  }
}

function exhausted(problem: string): CallError {
  return new CallError(status.RESOURCE_EXHAUSTED, `${problem}. Try again later.`);
}
