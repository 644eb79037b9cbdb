import { lineError, type Outcome } from '@noisy-channel/core';
import { readLineBatches, type TextSource } from '@noisy-channel/corpus';
import {
  answerLocally,
  type LocalOptions,
  type Request,
  type Response,
  type UnaryMethod,
} from '@noisy-channel/decoder';
import type { Command } from 'commander';
import { clientAccess, withClientAccessOptions, type ClientAccessFlags } from './access.js';
import { print } from './io.js';

export interface ServerFlags extends ClientAccessFlags {
  server?: string;
}

export function withServerOption(command: Command): Command {
  return withClientAccessOptions(
    command.option(
      '--server <address>',
      'ask `noisy serve` at HOST:PORT, for the model of this name',
    ),
  );
}

/** A command's work as requests: the same ones whether a server or this machine answers them. */
export interface Questions<M extends UnaryMethod> {
  /** A file, or with `--server` a name. */
  model: string;
  method: M;
  groups: AsyncIterable<Request<M>[]>;
  local: LocalOptions;
}

export async function* answer<M extends UnaryMethod>(
  { model, method, groups, local }: Questions<M>,
  flags: ServerFlags,
): AsyncGenerator<Outcome<Response<M>>[]> {
  if (flags.server === undefined) {
    yield* answerLocally(model, method, groups, local);
  } else {
    const { answerRemotely } = await import('@noisy-channel/decoder/answer-remotely');
    yield* answerRemotely(flags.server, method, groups, clientAccess(flags));
  }
}

/** One request for each line of a text. */
export async function* requestsFor<T>(
  input: TextSource,
  toRequest: (line: string) => T,
): AsyncGenerator<T[]> {
  for await (const lines of readLineBatches(input)) yield lines.map(toRequest);
}

/** Prints the answer to each line, up to the first that is refused, which is named in the error. */
export async function printLines<T>(
  input: { name: string },
  answers: AsyncIterable<Outcome<T>[]>,
  format: (response: T, index: number) => string,
): Promise<void> {
  let index = 0;
  for await (const outcomes of answers) {
    const printed: string[] = [];
    for (const outcome of outcomes) {
      if ('failure' in outcome) {
        await print(printed.join(''));
        throw lineError(input.name, index + 1, outcome.failure.message, outcome.failure.code);
      }
      printed.push(`${format(outcome.value, index++)}\n`);
    }
    await print(printed.join(''));
  }
}
