import type { Outcome } from '@noisy-channel/core';
import { EngineCache } from './engine-cache.js';
import { inOrder } from './in-order.js';
import { kindsAnswering } from './kinds.js';
import { loadModel } from './load-model.js';
import type { Method, Request, Response } from './methods.js';
import type { DecoderPool } from './pool.js';

export interface LocalOptions {
  threads: number;
  /** How many requests make a task: enough to hide its cost, few enough to share the work evenly. */
  batchSize: number;
  /** Until this many requests have come, starting threads would cost more than it saves. */
  inlineRequests: number;
}

/**
 * Answers requests with a model file on this machine's cores, in order, as a server would.
 * Stop reading at the first failure: the rest of its batch has no outcomes.
 * @param groups The requests, in the groups in which they arrive. No group waits for the next.
 */
export async function* answerLocally<M extends Method>(
  path: string,
  method: M,
  groups: AsyncIterable<Request<M>[]>,
  { threads, batchSize, inlineRequests }: LocalOptions,
): AsyncGenerator<Outcome<Response<M>>[]> {
  const model = await loadModel(0, path, kindsAnswering(method));
  const engines = new EngineCache();
  let pool: Promise<DecoderPool> | undefined;
  async function* batches(): AsyncGenerator<Request<M>[]> {
    let seen = 0;
    for await (const group of groups) {
      seen += group.length;
      if (threads > 1 && seen > inlineRequests) {
        pool ??= import('./pool.js').then(({ DecoderPool }) => new DecoderPool(threads));
      }
      for (let at = 0; at < group.length; at += batchSize) yield group.slice(at, at + batchSize);
    }
  }
  const answer = async (requests: Request<M>[]): Promise<Outcome<Response<M>>[]> => {
    const batch = { model, method, requests };
    return pool ? (await (await pool).answer(batch)).outcomes : engines.answer(batch, () => false);
  };
  try {
    yield* inOrder(batches(), threads > 1 ? 4 * threads : 1, answer);
  } finally {
    await (await pool)?.close();
  }
}
