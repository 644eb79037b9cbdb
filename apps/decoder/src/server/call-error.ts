import { status } from '@grpc/grpc-js';
import { NoisyError } from '@noisy-channel/core';

/** A failure with the status that the client gets. */
export class CallError extends Error {
  constructor(
    readonly code: status,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function toCallError(error: unknown): CallError {
  if (error instanceof CallError) return error;
  if (error instanceof NoisyError && error.code !== 'system') {
    return new CallError(status.INVALID_ARGUMENT, error.message);
  }
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === 'ERR_WORKER_OUT_OF_MEMORY' || message.startsWith('worker exited')) {
    return new CallError(status.UNAVAILABLE, 'a worker was lost and has been replaced.', {
      cause: error,
    });
  }
  return new CallError(status.INTERNAL, 'the server failed; its log says where.', { cause: error });
}
