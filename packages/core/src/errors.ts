/**
 * What went wrong, in terms of what the caller can do about it: mend an input, a model file or an
 * option, stay within a stated limit, or (`system`) mend the machine.
 */
export type ErrorCode = 'bad-input' | 'bad-model' | 'bad-option' | 'limit' | 'system';

/** A failure whose message is written for the user: the file, the line, the cause and the cure. */
export class NoisyError extends Error {
  override readonly name: string = 'NoisyError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** An error about one line (counted from 1) of a user's file. */
export function lineError(
  file: string,
  line: number,
  problem: string,
  code: ErrorCode = 'bad-input',
): NoisyError {
  return new NoisyError(code, `${file}, line ${line}: ${problem}`);
}

const FILE_PROBLEMS: Record<string, [ErrorCode, string] | undefined> = {
  ENOENT: ['bad-input', 'no such file or folder. Check the path.'],
  ENOTDIR: ['bad-input', 'part of the path is not a folder. Check the path.'],
  EISDIR: ['bad-input', 'it is a folder. Name a file.'],
  EACCES: ['bad-input', 'permission denied.'],
  EROFS: ['bad-input', 'the file system is read-only.'],
  ENAMETOOLONG: ['bad-input', 'the name is too long.'],
  Z_BUF_ERROR: ['bad-input', 'the gzip data is cut short. Copy or compress the file again.'],
  Z_DATA_ERROR: ['bad-input', 'the gzip data is damaged. Copy or compress the file again.'],
  ENOSPC: ['system', 'the disk is full.'],
  EDQUOT: ['system', 'the disk quota is used up.'],
};

/** Words a file system or gzip failure for the user; any other error comes back as it is. */
export function fileError(action: 'read' | 'write', path: string, cause: unknown): unknown {
  const known = FILE_PROBLEMS[(cause as NodeJS.ErrnoException).code ?? ''];
  if (!known) return cause;
  return new NoisyError(known[0], `cannot ${action} ${path}: ${known[1]}`, { cause });
}

/** A result or a {@link NoisyError} in a form that survives the trip between threads. */
export type Outcome<T> = { value: T } | { failure: { code: ErrorCode; message: string } };

export async function toOutcome<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (!(error instanceof NoisyError)) throw error;
    return { failure: { code: error.code, message: error.message } };
  }
}

export function fromOutcome<T>(outcome: Outcome<T>): T {
  if ('failure' in outcome) throw new NoisyError(outcome.failure.code, outcome.failure.message);
  return outcome.value;
}
