import { Readable, type Writable } from 'node:stream';
import {
  Metadata,
  type CallOptions,
  type ClientDuplexStream,
  type ClientUnaryCall,
  type ServiceError,
} from '@grpc/grpc-js';
import type { ClientAccess } from './access.js';
import { parseAddress } from './address.js';
import { clientArguments } from './connection.js';
import * as api from './generated/noisy/decoder/v1/decoder.js';

export interface DecoderCallOptions {
  /** Cancels the call, which stops its search on the server. */
  signal?: AbortSignal;
  /** The call's deadline, in milliseconds from now. */
  timeout?: number;
}

type Requests<T> = Iterable<Partial<T>> | AsyncIterable<Partial<T>>;

type UnaryMethod<Request, Response> = (
  request: Request,
  metadata: Metadata,
  options: CallOptions,
  callback: (error: ServiceError | null, response: Response) => void,
) => ClientUnaryCall;

/**
 * Calls a `noisy serve` server. Fields that are left out take their defaults, and a failure is
 * gRPC's `ServiceError`, whose `code` and `details` say what went wrong.
 */
export class DecoderClient {
  private readonly stub: api.DecoderServiceClient;

  /** @param address `host:port`. Nothing connects until the first call. */
  constructor(address: string, access?: ClientAccess) {
    // A long n-best list can pass gRPC's default limit of 4 MiB.
    const options = { 'grpc.max_receive_message_length': -1 };
    this.stub = new api.DecoderServiceClient(
      ...clientArguments(parseAddress(address), access, options),
    );
  }

  listModels(options?: DecoderCallOptions): Promise<api.ListModelsResponse> {
    return unary(this.stub.listModels.bind(this.stub), {}, options);
  }

  translate(
    request: Partial<api.TranslateRequest>,
    options?: DecoderCallOptions,
  ): Promise<api.TranslateResponse> {
    return unary(
      this.stub.translate.bind(this.stub),
      api.TranslateRequest.create(request),
      options,
    );
  }

  /** One response for each request, in order, like the streams of `order`, `score` and `align`. */
  translateStream(
    requests: Requests<api.TranslateRequest>,
    options?: DecoderCallOptions,
  ): AsyncGenerator<api.TranslateResponse> {
    return duplex(
      this.stub.translateStream.bind(this.stub),
      api.TranslateRequest,
      requests,
      options,
    );
  }

  recognize(
    request: Partial<api.RecognizeRequest>,
    options?: DecoderCallOptions,
  ): Promise<api.RecognizeResponse> {
    return unary(
      this.stub.recognize.bind(this.stub),
      api.RecognizeRequest.create(request),
      options,
    );
  }

  /** Partial results while the audio arrives, then the final one. */
  recognizeStream(
    requests: Requests<api.RecognizeStreamRequest>,
    options?: DecoderCallOptions,
  ): AsyncGenerator<api.RecognizeResponse> {
    return duplex(
      this.stub.recognizeStream.bind(this.stub),
      api.RecognizeStreamRequest,
      requests,
      options,
    );
  }

  order(
    request: Partial<api.OrderRequest>,
    options?: DecoderCallOptions,
  ): Promise<api.OrderResponse> {
    return unary(this.stub.order.bind(this.stub), api.OrderRequest.create(request), options);
  }

  orderStream(
    requests: Requests<api.OrderRequest>,
    options?: DecoderCallOptions,
  ): AsyncGenerator<api.OrderResponse> {
    return duplex(this.stub.orderStream.bind(this.stub), api.OrderRequest, requests, options);
  }

  score(
    request: Partial<api.ScoreRequest>,
    options?: DecoderCallOptions,
  ): Promise<api.ScoreResponse> {
    return unary(this.stub.score.bind(this.stub), api.ScoreRequest.create(request), options);
  }

  scoreStream(
    requests: Requests<api.ScoreRequest>,
    options?: DecoderCallOptions,
  ): AsyncGenerator<api.ScoreResponse> {
    return duplex(this.stub.scoreStream.bind(this.stub), api.ScoreRequest, requests, options);
  }

  predict(
    request: Partial<api.PredictRequest>,
    options?: DecoderCallOptions,
  ): Promise<api.PredictResponse> {
    return unary(this.stub.predict.bind(this.stub), api.PredictRequest.create(request), options);
  }

  align(
    request: Partial<api.AlignRequest>,
    options?: DecoderCallOptions,
  ): Promise<api.AlignResponse> {
    return unary(this.stub.align.bind(this.stub), api.AlignRequest.create(request), options);
  }

  alignStream(
    requests: Requests<api.AlignRequest>,
    options?: DecoderCallOptions,
  ): AsyncGenerator<api.AlignResponse> {
    return duplex(this.stub.alignStream.bind(this.stub), api.AlignRequest, requests, options);
  }

  close(): void {
    this.stub.close();
  }
}

function unary<Request, Response>(
  method: UnaryMethod<Request, Response>,
  request: Request,
  { signal, timeout }: DecoderCallOptions = {},
): Promise<Response> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const call = method(request, new Metadata(), withDeadline(timeout), (error, response) => {
      stopListening();
      if (error) reject(error);
      else resolve(response);
    });
    const stopListening = cancelOnAbort(call, signal);
  });
}

async function* duplex<Request, Response>(
  method: (metadata: Metadata, options: CallOptions) => ClientDuplexStream<Request, Response>,
  type: { create(fields: Partial<Request>): Request },
  requests: Requests<Request>,
  { signal, timeout }: DecoderCallOptions = {},
): AsyncGenerator<Response> {
  signal?.throwIfAborted();
  const call = method(new Metadata(), withDeadline(timeout));
  const stopListening = cancelOnAbort(call, signal);
  // Cancelling a call that nobody reads any more also raises an error.
  call.on('error', () => undefined);
  // A failure of the requests is held back until those before it have been answered.
  const failures: unknown[] = [];
  async function* complete(): AsyncGenerator<Request> {
    try {
      for await (const request of requests) yield type.create(request);
    } catch (error) {
      failures.push(error);
    }
  }
  const outgoing = Readable.from(complete());
  outgoing.pipe(call as Writable);
  try {
    yield* call as AsyncIterable<Response>;
    if (failures.length > 0) throw failures[0];
  } finally {
    stopListening();
    outgoing.destroy();
    call.cancel();
  }
}

function withDeadline(timeout: number | undefined): CallOptions {
  return timeout === undefined ? {} : { deadline: Date.now() + timeout };
}

function cancelOnAbort(call: { cancel(): void }, signal: AbortSignal | undefined): () => void {
  const cancel = (): void => {
    call.cancel();
  };
  signal?.addEventListener('abort', cancel);
  return () => signal?.removeEventListener('abort', cancel);
}
