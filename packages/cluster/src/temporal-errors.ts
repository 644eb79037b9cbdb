import { isGrpcServiceError } from '@temporalio/client';

/** INVALID_ARGUMENT, NOT_FOUND, PERMISSION_DENIED, UNIMPLEMENTED and UNAUTHENTICATED. */
const REFUSALS: readonly number[] = [3, 5, 7, 12, 16];

/** Whether the server answered no, so that asking again cannot help. */
export function isRefusal(error: unknown): boolean {
  return isGrpcServiceError(error) && REFUSALS.includes(error.code);
}

/** The innermost cause, on one line. */
export function describe(error: unknown): string {
  if (isGrpcServiceError(error)) return error.details.replace(/\s+/g, ' ').trim();
  if (!(error instanceof Error)) return String(error);
  return error.cause === undefined ? error.message.replace(/\s+/g, ' ') : describe(error.cause);
}
