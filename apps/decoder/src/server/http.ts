import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import type { AddressInfo } from 'node:net';
import { status } from '@grpc/grpc-js';
import {
  formatAddress,
  hasBearerToken,
  isLoopback,
  listenError,
  type Address,
  type ServerAccess,
} from '@noisy-channel/rpc';
import { CallError, toCallError } from './call-error.js';

export interface Reply {
  type: string;
  body: string | Uint8Array;
}

export interface Route {
  method: 'GET' | 'POST';
  /** Whether it needs no token: true only of files that are the same for everyone. */
  open?: boolean;
  handle(request: http.IncomingMessage, signal: AbortSignal): Reply | Promise<Reply>;
}

const HTTP_STATUSES: Partial<Record<status, number>> = {
  [status.INVALID_ARGUMENT]: 400,
  [status.UNAUTHENTICATED]: 401,
  [status.PERMISSION_DENIED]: 403,
  [status.NOT_FOUND]: 404,
  [status.RESOURCE_EXHAUSTED]: 429,
  [status.UNAVAILABLE]: 503,
  [status.DEADLINE_EXCEEDED]: 504,
};

const SAFETY_HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy':
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

export function json(value: unknown): Reply {
  return { type: 'application/json', body: JSON.stringify(value) };
}

/** Serves routes, by path, under the same access rules as gRPC. */
export async function listenHttp(
  address: Address,
  access: ServerAccess,
  routes: ReadonlyMap<string, Route>,
): Promise<{ server: http.Server; url: string }> {
  const { tls } = access;
  const server = tls
    ? https.createServer({ cert: tls.certificate, key: tls.key })
    : http.createServer();
  server.on('request', (request: http.IncomingMessage, response: http.ServerResponse) => {
    const cancellation = new AbortController();
    response.once('close', () => {
      cancellation.abort(new CallError(status.CANCELLED, 'the client went away.'));
    });
    const send = (code: number, { type, body }: Reply): void => {
      // While the server drains, no connection may stay for more.
      if (!server.listening) response.setHeader('connection', 'close');
      response.writeHead(code, { ...SAFETY_HEADERS, 'content-type': type }).end(body);
    };
    const answer = async (): Promise<void> => {
      send(200, await permittedRoute(request, routes, access).handle(request, cancellation.signal));
    };
    answer().catch((error: unknown) => {
      const { code, message } = toCallError(error);
      send(HTTP_STATUSES[code] ?? 500, json({ status: status[code], message }));
    });
  });
  await once(server.listen(address.port, address.host), 'listening').catch((error: unknown) => {
    throw listenError(address, error as Error);
  });
  const { port } = server.address() as AddressInfo;
  return { server, url: `${tls ? 'https' : 'http'}://${formatAddress({ ...address, port })}` };
}

function permittedRoute(
  { method, url = '', headers }: http.IncomingMessage,
  routes: ReadonlyMap<string, Route>,
  { token }: ServerAccess,
): Route {
  const { host = '', origin } = headers;
  // Another site can point its own name at this address (DNS rebinding), but it has no token, and
  // it cannot make the browser call it localhost or a number.
  const name = host.replace(/:\d+$/, '');
  if (token === undefined && !isLoopback(name) && !/^[\d.]+$|^\[[\da-f:.]+\]$/i.test(name)) {
    throw new CallError(
      status.PERMISSION_DENIED,
      'without a token, use localhost or an IP address.',
    );
  }
  const route = routes.get(url.split('?')[0]);
  if (route === undefined || route.method !== method)
    throw new CallError(status.NOT_FOUND, 'no such page.');
  if (route.open) return route;
  if (origin !== undefined && origin.replace(/^https?:\/\//, '') !== host) {
    throw new CallError(status.PERMISSION_DENIED, "other sites' pages may not call this server.");
  }
  if (token !== undefined && !hasBearerToken(headers.authorization, token)) {
    throw new CallError(status.UNAUTHENTICATED, 'wrong or missing token');
  }
  return route;
}
