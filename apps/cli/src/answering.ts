import { lineError, type Outcome } from '@noisy-channel/core';
import { readLineBatches, type TextSource } from '@noisy-channel/corpus';
import type { LocalOptions, Request, Response, UnaryMethod } from '@noisy-channel/decoder';
import { Option, type Command } from 'commander';
import { clientAccess, withClientAccessOptions, type ClientAccessFlags } from './access.js';
import { print } from './io.js';

export interface ServerFlags extends ClientAccessFlags {
  server?: string;
}

/** @param localOnly The options that a server has no field for. */
export function withServerOption(command: Command, ...localOnly: readonly string[]): Command {
  const help = 'ask `noisy serve` at HOST:PORT, for the model of this name';
  return withClientAccessOptions(
    command.addOption(new Option('--server <address>', help).conflicts([...localOnly])),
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
    const { answerLocally } = await import('@noisy-channel/decoder');
    yield* answerLocally(model, method, groups, local);
  } else {
    yield* askServer(flags.server, method, groups, flags);
  }
}

export async function* askServer<M extends UnaryMethod>(
  address: string,
  method: M,
  groups: AsyncIterable<Request<M>[]>,
  flags: ClientAccessFlags,
): AsyncGenerator<Outcome<Response<M>>[]> {
  const { answerRemotely } = await import('@noisy-channel/decoder/answer-remotely');
  yield* answerRemotely(address, method, groups, clientAccess(flags));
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
