import { once, setMaxListeners, type EventEmitter } from 'node:events';
import {
  status,
  type Deadline,
  type handleBidiStreamingCall,
  type handleUnaryCall,
  type Server,
  type ServerDuplexStream,
} from '@grpc/grpc-js';
import { loadSync, type PackageDefinition } from '@grpc/proto-loader';
import { ReflectionService } from '@grpc/reflection';
import {
  decoderDescriptors,
  DecoderServiceService,
  type DecoderServiceServer,
} from '@noisy-channel/rpc';
import { protoPath as healthProto, type HealthImplementation } from 'grpc-health-check';
import type { BulkMethod, Request, Response, UnaryMethod } from '../methods.js';
import { CallError } from './call-error.js';
import type { DecoderService } from './service.js';

/** A stream's waiting requests go to a thread together, but few enough not to hold others up. */
const MAX_BATCH = 8;

/** Puts the decoder service, health and reflection on a gRPC server. */
export function addServices(
  server: Server,
  service: DecoderService,
  health: HealthImplementation,
): void {
  const unary =
    <M extends UnaryMethod>(method: M): handleUnaryCall<Request<M>, Response<M>> =>
    (call, reply) => {
      service.answer(method, call.request, cancellationOf(call).signal).then((response) => {
        reply(null, response);
      }, reply);
    };
  const bulk = <M extends BulkMethod>(
    method: M,
  ): handleBidiStreamingCall<Request<M>, Response<M>> =>
    streaming((call, send, signal) => service.answerStream(method, groupsOf(call), send, signal));
  const handlers: DecoderServiceServer = {
    listModels: (_, reply) => {
      reply(null, service.listModels());
    },
    translate: unary('Translate'),
    translateStream: bulk('Translate'),
    recognize: unary('Recognize'),
    recognizeStream: streaming((call, send, signal) =>
      service.recognizeStream(messagesOf(call), send, signal),
    ),
    order: unary('Order'),
    orderStream: bulk('Order'),
    score: unary('Score'),
    scoreStream: bulk('Score'),
    predict: unary('Predict'),
    align: unary('Align'),
    alignStream: bulk('Align'),
  };
  server.addService(DecoderServiceService, handlers);
  health.addToServer(server);
  // Reflection reads nothing from a definition but its files' descriptors.
  const decoder = {
    fileDescriptorProtos: decoderDescriptors(),
  } as unknown as PackageDefinition[string];
  new ReflectionService({ ...loadSync(healthProto), decoder }).addToServer(server);
}

function streaming<In, Out>(
  run: (
    call: ServerDuplexStream<In, Out>,
    send: (response: Out) => Promise<void>,
    signal: AbortSignal,
  ) => Promise<void>,
): handleBidiStreamingCall<In, Out> {
  return (call) => {
    const cancellation = cancellationOf(call);
    const { signal } = cancellation;
    // One listener for each batch under way.
    setMaxListeners(0, signal);
    const send = async (response: Out): Promise<void> => {
      if (!call.write(response)) await once(call, 'drain', { signal });
    };
    run(call, send, signal).then(
      () => call.end(),
      (error: unknown) => {
        cancellation.abort(error);
        // This sends the status, once the responses before it have gone out.
        call.emit('error', error);
      },
    );
  };
}

const CANCELLED = new CallError(status.CANCELLED, 'the client cancelled the call.');
const EXPIRED = new CallError(status.DEADLINE_EXCEEDED, "the call's deadline passed.");

/** A client gives up at its deadline by cancelling, and may do so a moment before ours. */
const DEADLINE_SLACK_MILLISECONDS = 20;

function cancellationOf(call: EventEmitter & { getDeadline(): Deadline }): AbortController {
  const cancellation = new AbortController();
  call.once('cancelled', () => {
    const expired = Number(call.getDeadline()) - Date.now() < DEADLINE_SLACK_MILLISECONDS;
    cancellation.abort(expired ? EXPIRED : CANCELLED);
  });
  return cancellation;
}

/** Plain iteration would destroy the call when its input ends, before the last responses. */
function messagesOf<In>(call: ServerDuplexStream<In, unknown>): AsyncIterable<In> {
  return call.iterator({ destroyOnReturn: false }) as AsyncIterable<In>;
}

async function* groupsOf<In>(call: ServerDuplexStream<In, unknown>): AsyncGenerator<In[]> {
  for await (const first of messagesOf(call)) {
    const group: In[] = [first];
    while (group.length < MAX_BATCH && call.readableLength > 0) group.push(call.read());
    yield group;
  }
}
