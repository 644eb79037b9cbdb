import { toOutcome, type Outcome } from '@noisy-channel/core';
import type { ModelPart } from '@noisy-channel/schema';
import { KINDS } from './kinds.js';
import type { Engine, Method, Request, Response } from './methods.js';

/** A loaded model. Its arrays are in shared memory, so sending it to a thread copies none. */
export interface SharedModel {
  /** Unique in the process: a replacement has a new one. */
  id: number;
  kind: string;
  root: ModelPart;
}

export interface Batch<M extends Method = Method> {
  model: SharedModel;
  method: M;
  requests: Request<M>[];
}

/** The engines of one thread, each made when its model is first used. */
export class EngineCache {
  private readonly engines: Map<number, Engine> = new Map();

  /** Answers the requests in turn, up to and including the first that fails. */
  async answer<M extends Method>(
    { model, method, requests }: Batch<M>,
    shouldStop: () => boolean,
  ): Promise<Outcome<Response<M>>[]> {
    const outcomes: Outcome<Response<M>>[] = [];
    for (const request of requests) {
      if (shouldStop()) break;
      const outcome = await toOutcome(async () => {
        const run: Engine[M] = (await this.engineFor(model))[method];
        if (!run) throw new Error(`a ${model.kind} does not answer ${method}`);
        return run(request, shouldStop);
      });
      outcomes.push(outcome);
      if ('failure' in outcome) break;
    }
    return outcomes;
  }

  async engineFor({ id, kind, root }: SharedModel): Promise<Engine> {
    const engine = this.engines.get(id) ?? (await KINDS[kind].load()).createEngine(root);
    this.engines.set(id, engine);
    return engine;
  }

  forget(id: number): void {
    this.engines.delete(id);
  }
}
