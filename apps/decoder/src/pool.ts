import { EventEmitter } from 'node:events';
import { collectGarbage, fromOutcome, sharedArray, type Outcome } from '@noisy-channel/core';
import { Piscina, queueOptionsSymbol } from 'piscina';
import type { Batch, SharedModel } from './engine-cache.js';
import type { Method, Response } from './methods.js';
import type { Answers } from './worker.js';

/** What the pool's balancer knows of a task. */
interface Placement {
  /** The thread that must take it, if that still lives. */
  thread?: number;
  started: boolean;
}

export interface AnswerOptions {
  /** Takes a waiting batch out of the queue, and stops a running one. */
  signal?: AbortSignal;
  thread?: number;
}

/** Worker threads that answer requests, all over one shared copy of each model. */
export class DecoderPool {
  private readonly piscina: Piscina;
  private lastModelId: number = 0;

  constructor(readonly threads: number) {
    this.piscina = new Piscina({
      filename: new URL('../dist/worker.js', import.meta.url).href,
      name: 'answer',
      minThreads: threads,
      maxThreads: threads,
      recordTiming: false,
      stricterFIFO: true,
      loadBalancer(task, workers) {
        const placement = task[queueOptionsSymbol] as Placement;
        const chosen =
          workers.find(({ id }) => id === placement.thread) ??
          workers.find(({ currentUsage }) => currentUsage === 0);
        placement.started = chosen !== undefined;
        return chosen ?? null;
      },
    });
    // Piscina replaces a worker that dies while idle, but would also throw its error at us.
    this.piscina.on('error', () => undefined);
  }

  /** Loads a model off the main thread, which thus goes on serving. */
  async load(path: string): Promise<SharedModel> {
    const id = ++this.lastModelId;
    try {
      return fromOutcome(await this.run<Outcome<SharedModel>>('load', { id, path }));
    } catch (error) {
      await this.unload(id);
      throw error;
    }
  }

  /** Frees a model that no request uses any more. */
  async unload(id: number): Promise<void> {
    const threads = this.piscina.threads.map(({ threadId }) => threadId);
    await Promise.allSettled(threads.map((thread) => this.run('forget', { id }, { thread })));
    collectGarbage();
  }

  async answer<M extends Method>(
    batch: Batch<M>,
    { signal, thread }: AnswerOptions = {},
  ): Promise<Answers<Response<M>>> {
    signal?.throwIfAborted();
    const stop = sharedArray(Int32Array, 1);
    const placement: Placement = { thread, started: false };
    const withdrawal = new EventEmitter();
    // Piscina would stop a running task by killing its thread, with its engines and streams.
    const abort = (): void => {
      if (placement.started) Atomics.store(stop, 0, 1);
      else withdrawal.emit('abort');
    };
    signal?.addEventListener('abort', abort);
    try {
      return await this.run('answer', { batch, stop }, placement, withdrawal);
    } finally {
      signal?.removeEventListener('abort', abort);
      signal?.throwIfAborted();
    }
  }

  close(): Promise<void> {
    return this.piscina.destroy();
  }

  /** Every task is abortable, because Piscina keeps the others in a second queue of lower rank. */
  private run<Result>(
    name: string,
    task: object,
    placement: Partial<Placement> = {},
    signal: EventEmitter = new EventEmitter(),
  ): Promise<Result> {
    return this.piscina.run(
      { ...task, [queueOptionsSymbol]: placement },
      { name, signal },
    ) as Promise<Result>;
  }
}
