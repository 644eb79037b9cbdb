import { once } from 'node:events';
import { NoisyError, type Chunks } from '@noisy-channel/core';
import { toSource, type TextSource } from '@noisy-channel/corpus';

let standardInputTaken = false;

/** The text that an argument names; `-` is standard input. */
export function textInput(path: string = '-'): TextSource {
  if (path !== '-') return toSource(path);
  if (standardInputTaken) {
    throw new NoisyError('bad-option', 'only one input can be standard input. Name a file.');
  }
  standardInputTaken = true;
  return { name: 'standard input', open: () => process.stdin };
}

/** Writes results to standard output, no faster than its reader takes them. */
export async function print(chunks: string | Chunks): Promise<void> {
  for await (const chunk of typeof chunks === 'string' ? [chunks] : chunks) {
    if (!process.stdout.write(chunk)) await once(process.stdout, 'drain');
  }
}

export function printJson(value: unknown): Promise<void> {
  return print(`${JSON.stringify(value)}\n`);
}

export function warn(message: string): void {
  console.error(`warning: ${message}`);
}
