import { readdirSync, readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { extname } from 'node:path';
import { status } from '@grpc/grpc-js';
import * as api from '@noisy-channel/rpc';
import type { Request, UnaryMethod } from '../methods.js';
import { CallError } from './call-error.js';
import { json, type Route } from './http.js';
import { MAX_MESSAGE_BYTES } from './limits.js';
import type { DecoderService } from './service.js';

interface MessageType<Message> {
  create(fields: Partial<Message>): Message;
  encode(message: Message): { finish(): Uint8Array };
  decode(bytes: Uint8Array): Message;
}

const FILE_TYPES: Record<string, string | undefined> = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};

/** The page's files, and the unary methods as JSON for it to call. */
export function webRoutes(service: DecoderService): Map<string, Route> {
  const call = <M extends UnaryMethod>(
    method: M,
    type: MessageType<Request<M>>,
  ): [string, Route] => [
    `/api/${method}`,
    {
      method: 'POST',
      handle: async (request, signal) =>
        json(await service.answer(method, parse(await readBody(request), type), signal)),
    },
  ];
  return new Map([
    ...filesIn('../../static/'),
    ...filesIn('../../dist/page/'),
    ['/api/ListModels', { method: 'POST', handle: () => json(service.listModels()) }],
    call('Translate', api.TranslateRequest),
    call('Recognize', api.RecognizeRequest),
    call('Order', api.OrderRequest),
    call('Score', api.ScoreRequest),
    call('Predict', api.PredictRequest),
    call('Align', api.AlignRequest),
  ]);
}

function filesIn(relative: string): [string, Route][] {
  const folder = new URL(relative, import.meta.url);
  return readdirSync(folder).flatMap((name): [string, Route][] => {
    const type = FILE_TYPES[extname(name)];
    if (type === undefined) return [];
    const reply = { type, body: readFileSync(new URL(name, folder)) };
    return [
      [
        name === 'index.html' ? '/' : `/${name}`,
        { method: 'GET', open: true, handle: () => reply },
      ],
    ];
  });
}

async function readBody(request: IncomingMessage): Promise<string> {
  const length = Number(request.headers['content-length']);
  if (!(length <= MAX_MESSAGE_BYTES)) {
    const problem = `the request needs a content-length of at most ${MAX_MESSAGE_BYTES} bytes.`;
    throw new CallError(status.INVALID_ARGUMENT, problem);
  }
  return Buffer.concat((await request.toArray()) as Buffer[]).toString();
}

/** Passing the message through its wire form holds each field to its type, as gRPC would. */
function parse<Message>(body: string, type: MessageType<Message>): Message {
  const revive = (key: string, value: unknown): unknown =>
    key === 'audio' ? Buffer.from(String(value), 'base64') : value;
  try {
    return type.decode(
      type.encode(type.create(JSON.parse(body, revive) as Partial<Message>)).finish(),
    );
  } catch {
    throw new CallError(status.INVALID_ARGUMENT, "the body is not this method's request in JSON.");
  }
}
