import { execFileSync } from 'node:child_process';
import { startServer, type LaunchedServer } from '@noisy-channel/launch';
import { DecoderClient } from '@noisy-channel/rpc';
import type { Bench } from './bench.js';

/** Trains Multi30k's German to English system, and gives its path and the test sentences. */
export function multi30kSystem(bench: Bench): { system: string; lines: string[] } {
  const corpus = ['de', 'en'].map((language) => bench.data(`multi30k/train.${language}`));
  bench.run(bench.noisy('mt', 'train', ...corpus, '--tokenized', '-o', 'de-en.noisy'));
  const lines = bench.read(bench.data('multi30k/test2016.de')).trimEnd().split('\n');
  return { system: bench.path('de-en.noisy'), lines };
}

/** Lends `work` a server on loopback that logs every call, as it does by default. */
export async function withServer<T>(
  args: string[],
  work: (client: DecoderClient, server: LaunchedServer) => Promise<T>,
): Promise<T> {
  const server = await startServer(args, () => undefined);
  const client = new DecoderClient(server.address);
  try {
    return await work(client, server);
  } finally {
    client.close();
    await server.stop();
  }
}

export function residentMegabytes({ pid }: LaunchedServer): number {
  return (Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) * 1024) / 1e6;
}

export function quantile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];
}

export async function millisecondsFor(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}
