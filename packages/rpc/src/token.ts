import { createHash, timingSafeEqual } from 'node:crypto';
import {
  InterceptingCall,
  ServerInterceptingCall,
  status,
  type Interceptor,
  type ServerInterceptor,
} from '@grpc/grpc-js';

const HEADER = 'authorization';

/** Whether an `authorization` header carries the token. Its time tells nothing about the token. */
export function hasBearerToken(header: string | undefined, token: string): boolean {
  const offered = /^bearer +(\S+) *$/i.exec(header ?? '')?.[1];
  // Digests have one length, so the comparison does not give away the token's.
  return offered !== undefined && timingSafeEqual(digest(offered), digest(token));
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

/**
 * Ends a call without the token before its handler starts.
 * @param openServices Full names of services that anyone may call, such as `grpc.health.v1.Health`.
 */
export function requireToken(
  token: string,
  openServices: readonly string[] = [],
): ServerInterceptor {
  return (method, call) => {
    if (openServices.includes(method.path.split('/')[1])) return new ServerInterceptingCall(call);
    return new ServerInterceptingCall(call, {
      start(listen) {
        listen({
          onReceiveMetadata(metadata, next) {
            if (hasBearerToken(metadata.get(HEADER).at(0)?.toString(), token)) next(metadata);
            else
              call.sendStatus({ code: status.UNAUTHENTICATED, details: 'wrong or missing token' });
          },
        });
      },
    });
  };
}

/** Unlike gRPC's call credentials, this also works on loopback without TLS. */
export function sendToken(token: string): Interceptor {
  return (options, nextCall) =>
    new InterceptingCall(nextCall(options), {
      start(metadata, listener, next) {
        metadata.set(HEADER, `Bearer ${token}`);
        next(metadata, listener);
      },
    });
}
