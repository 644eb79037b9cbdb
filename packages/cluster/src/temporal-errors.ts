import { isGrpcServiceError, NamespaceNotFoundError } from '@temporalio/client';

/** INVALID_ARGUMENT, NOT_FOUND, PERMISSION_DENIED, UNIMPLEMENTED and UNAUTHENTICATED. */
const REFUSALS: readonly number[] = [3, 5, 7, 12, 16];

function causesOf(error: unknown): Error[] {
  return error instanceof Error ? [error, ...causesOf(error.cause)] : [];
}

/** Whether the server answered no, so that asking again cannot help. */
export function isRefusal(error: unknown): boolean {
  return causesOf(error).some(
    (cause) =>
      cause instanceof NamespaceNotFoundError ||
      (isGrpcServiceError(cause) && REFUSALS.includes(cause.code)),
  );
}

/** The innermost cause, on one line. */
export function describe(error: unknown): string {
  const cause = causesOf(error).at(-1);
  const message = isGrpcServiceError(cause) ? cause.details : (cause?.message ?? String(error));
  return message.replace(/\s+/g, ' ').trim();
}
