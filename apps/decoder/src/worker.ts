import { threadId } from 'node:worker_threads';
import { collectGarbage, toOutcome, type Outcome } from '@noisy-channel/core';
import { EngineCache, type Batch, type SharedModel } from './engine-cache.js';
import { loadModel } from './load-model.js';

const engines = new EngineCache();

export interface Answers<Response> {
  outcomes: Outcome<Response>[];
  /** The thread that gave them. */
  thread: number;
}

/** The main thread sets `stop[0]` to end the search early. */
export async function answer(task: { batch: Batch; stop: Int32Array }): Promise<Answers<unknown>> {
  const outcomes = await engines.answer(task.batch, () => Atomics.load(task.stop, 0) !== 0);
  return { outcomes, thread: threadId };
}

export function load({ id, path }: { id: number; path: string }): Promise<Outcome<SharedModel>> {
  return toOutcome(async () => {
    const model = await loadModel(id, path);
    // Making the engine proves that the model can answer before it replaces another.
    await engines.engineFor(model);
    return model;
  });
}

export function forget({ id }: { id: number }): void {
  engines.forget(id);
  collectGarbage();
}
