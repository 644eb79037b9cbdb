import { status } from '@grpc/grpc-js';
import { fromOutcome } from '@noisy-channel/core';
import {
  RecognizeStreamRequest,
  type ListModelsResponse,
  type RecognizeResponse,
} from '@noisy-channel/rpc';
import { inOrder } from '../in-order.js';
import type {
  BulkMethod,
  Method,
  Request,
  Response,
  StreamedAudio,
  UnaryMethod,
} from '../methods.js';
import type { Answers } from '../worker.js';
import { CallError, toCallError } from './call-error.js';
import type { Catalog, Revision } from './catalog.js';
import { checkSize } from './limits.js';
import type { Telemetry } from './telemetry.js';
import type { WorkQueue } from './work-queue.js';

/** A call under way. `model` is filled in once it is known. */
interface Call {
  method: string;
  model: string;
  signal: AbortSignal;
}

/** What the server does for each call, whether it came by gRPC or from the web page. */
export class DecoderService {
  private lastSession: number = 0;

  constructor(
    private readonly catalog: Catalog,
    private readonly queue: WorkQueue,
    private readonly telemetry: Telemetry,
  ) {}

  listModels(): ListModelsResponse {
    return { models: this.catalog.list() };
  }

  answer<M extends UnaryMethod>(
    method: M,
    request: Request<M>,
    signal: AbortSignal,
  ): Promise<Response<M>> {
    return this.observe(method, signal, async (call) => {
      const revision = this.accept(call, method, request);
      const leave = this.queue.admitCall();
      try {
        const { outcomes } = await this.queue.answer(
          revision,
          { method, requests: [request] },
          call,
        );
        return fromOutcome(outcomes[0]);
      } finally {
        leave();
      }
    });
  }

  /** @param groups The requests, in the groups in which they arrive. */
  answerStream<M extends BulkMethod>(
    method: M,
    groups: AsyncIterable<Request<M>[]>,
    send: (response: Response<M>) => Promise<void>,
    signal: AbortSignal,
  ): Promise<void> {
    return this.observeStream(`${method}Stream`, signal, async (call) => {
      const answer = (requests: Request<M>[]): Promise<Answers<Response<M>>> =>
        this.queue.answer(this.catalog.find(requests[0].model, method), { method, requests }, call);
      const batches = this.acceptedBatches(call, method, groups);
      for await (const { outcomes } of inOrder(batches, 2 * this.queue.threads, answer)) {
        for (const outcome of outcomes) await send(fromOutcome(outcome));
      }
    });
  }

  recognizeStream(
    requests: AsyncIterable<RecognizeStreamRequest>,
    send: (response: RecognizeResponse) => Promise<void>,
    signal: AbortSignal,
  ): Promise<void> {
    const method = 'RecognizeStream';
    return this.observeStream(method, signal, async (call) => {
      const session = ++this.lastSession;
      let revision: Revision | undefined;
      let thread: number | undefined;
      const advance = async (
        model: Revision,
        step: StreamedAudio['step'],
        request: RecognizeStreamRequest = RecognizeStreamRequest.create(),
      ): Promise<RecognizeResponse> => {
        // A start is never stopped halfway, or no thread would be known to abandon it on.
        const options = {
          thread,
          signal: step === 'start' || step === 'abandon' ? undefined : call.signal,
        };
        const answers = await this.queue.answer(
          model,
          { method, requests: [{ ...request, session, step }] },
          options,
        );
        if (answers.thread !== (thread ??= answers.thread)) {
          throw new CallError(status.UNAVAILABLE, "the stream's worker was lost. Start again.");
        }
        return fromOutcome(answers.outcomes[0]);
      };
      try {
        let shown = '';
        for await (const request of requests) {
          checkSize(request);
          if (!revision) {
            revision = this.accept(call, method, request).retain();
            await advance(revision, 'start', { ...request, samples: new Uint8Array(0) });
          }
          const response = await advance(revision, 'more', request);
          if (response.transcripts[0].text !== shown) await send(response);
          shown = response.transcripts[0].text;
        }
        if (!revision) throw new CallError(status.INVALID_ARGUMENT, 'the stream had no audio.');
        await send(await advance(revision, 'finish'));
      } catch (error) {
        if (revision) advance(revision, 'abandon').catch(() => undefined);
        throw error;
      } finally {
        revision?.release();
      }
    });
  }

  /** Cuts groups into batches for one model each, up to the first request that is refused. */
  private async *acceptedBatches<M extends BulkMethod>(
    call: Call,
    method: M,
    groups: AsyncIterable<Request<M>[]>,
  ): AsyncGenerator<Request<M>[]> {
    for await (const group of groups) {
      let batch: Request<M>[] = [];
      try {
        for (const request of group) {
          this.accept(call, method, request);
          if (batch.length > 0 && batch[0].model !== request.model) {
            yield batch;
            batch = [];
          }
          batch.push(request);
        }
      } finally {
        if (batch.length > 0) yield batch;
      }
    }
  }

  private accept(
    call: Call,
    method: Method,
    request: Request<UnaryMethod> | RecognizeStreamRequest,
  ): Revision {
    const revision = this.catalog.find(request.model, method);
    call.model = revision.name;
    checkSize(request);
    return revision;
  }

  private observeStream(
    method: string,
    signal: AbortSignal,
    work: (call: Call) => Promise<void>,
  ): Promise<void> {
    return this.observe(method, signal, async (call) => {
      const leave = this.queue.admitStream();
      await work(call).finally(leave);
    });
  }

  /** Logs and counts the call, and turns whatever it throws into a {@link CallError}. */
  private async observe<T>(
    method: string,
    signal: AbortSignal,
    work: (call: Call) => Promise<T>,
  ): Promise<T> {
    const call = { method, model: '', signal };
    const started = performance.now();
    let error: CallError | undefined;
    try {
      return await work(call);
    } catch (cause) {
      throw (error = toCallError(signal.aborted ? signal.reason : cause));
    } finally {
      const seconds = (performance.now() - started) / 1000;
      this.telemetry.callEnded({ method, model: call.model, seconds, error });
    }
  }
}
