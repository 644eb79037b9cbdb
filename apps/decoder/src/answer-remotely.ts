import { status, type ServiceError } from '@grpc/grpc-js';
import { NoisyError, type Outcome } from '@noisy-channel/core';
import { DecoderClient, type ClientAccess } from '@noisy-channel/rpc';
import { inOrder } from './in-order.js';
import {
  isBulkMethod,
  type BulkMethod,
  type Request,
  type Response,
  type UnaryMethod,
} from './methods.js';

/** Enough calls at once to keep a few threads busy, and far fewer than a server's queue holds. */
const CALLS_AT_ONCE = 8;

/** `answerLocally`, but by the server at `address`. */
export async function* answerRemotely<M extends UnaryMethod>(
  address: string,
  method: M,
  groups: AsyncIterable<Request<M>[]>,
  access: ClientAccess,
): AsyncGenerator<Outcome<Response<M>>[]> {
  const client = new DecoderClient(address, access);
  const responses = ask(client, method, flatten(groups));
  try {
    for await (const value of responses) yield [{ value }];
  } catch (error) {
    if (!('details' in (error as object))) throw error;
    const { code, details } = error as ServiceError;
    if (code !== status.INVALID_ARGUMENT) throw serverError(address, error as ServiceError);
    yield [{ failure: { code: 'bad-input', message: details } }];
  } finally {
    client.close();
  }
}

function ask<M extends UnaryMethod>(
  client: DecoderClient,
  method: M,
  requests: AsyncIterable<Request<M>>,
): AsyncIterable<Response<M>> {
  const name = method.toLowerCase() as Lowercase<UnaryMethod>;
  if (isBulkMethod(method)) {
    const stream = client[`${name as Lowercase<BulkMethod>}Stream`].bind(client);
    return stream(requests) as AsyncIterable<Response<M>>;
  }
  const call = client[name].bind(client) as (request: Request<M>) => Promise<Response<M>>;
  return inOrder(requests, CALLS_AT_ONCE, call);
}

async function* flatten<T>(groups: AsyncIterable<T[]>): AsyncGenerator<T> {
  for await (const group of groups) yield* group;
}

function serverError(address: string, cause: ServiceError): NoisyError {
  const isMendable = cause.code === status.NOT_FOUND || cause.code === status.UNAUTHENTICATED;
  const problem = cause.code === status.UNAVAILABLE ? 'is not available' : 'refused';
  const message = `the server at ${address} ${problem}: ${cause.details.trim()}`;
  return new NoisyError(isMendable ? 'bad-option' : 'system', message, { cause });
}
