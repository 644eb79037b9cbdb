import { readPairBatches, type PairInput } from '@noisy-channel/align';
import { toSource } from '@noisy-channel/corpus';
import type { Request, Response } from '@noisy-channel/decoder';
import { askServer, printLines, type ServerFlags } from '../../answering.js';

/** A server aligns with the model as it was saved. */
export const LOCAL_ONLY: readonly string[] = [
  ...['adapt', 'output', 'symmetrize', 'threshold', 'dictionary'],
  ...['sourceSyntax', 'targetSyntax', 'cluster', 'trialCluster'],
];

async function* requestsFor(model: string, input: PairInput): AsyncGenerator<Request<'Align'>[]> {
  for await (const [sources, targets] of readPairBatches(input))
    yield sources.map((source, pair) => ({ model, source, target: targets[pair] }));
}

/** Prints a line for each pair, from the answer of the server at `address`. */
export function alignOnServer(
  address: string,
  model: string,
  input: PairInput,
  flags: ServerFlags,
  format: (response: Response<'Align'>) => string,
): Promise<void> {
  const answers = askServer(address, 'Align', requestsFor(model, input), flags);
  return printLines(toSource(input[0]), answers, format);
}
