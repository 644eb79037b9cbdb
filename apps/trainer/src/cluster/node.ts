import { availableParallelism, hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { status, type ClientOptions, type StatusObject } from '@grpc/grpc-js';
import { DEFAULT_MEMORY, NoisyError } from '@noisy-channel/core';
import {
  clientArguments,
  formatAddress,
  parseAddress,
  type ClientAccess,
} from '@noisy-channel/rpc';
import { CoordinatorServiceClient } from '@noisy-channel/rpc/cluster';
import { buildId } from '../build-id.js';
import { findJob } from '../built-in-jobs.js';
import { affordableThreads, MEMORY_PER_THREAD } from '../runner.js';
import { expectTransfers } from '../shared-garbage.js';
import { ThreadExecutor } from '../thread-executor.js';
import type { Workshop } from './batch-mapper.js';
import { printable } from './node-link.js';
import { Session } from './session.js';
import { ShardCache } from './shard-cache.js';
import { CHANNEL_OPTIONS } from './wire.js';

export interface NodeOptions {
  /** Where the coordinator listens. */
  address: string;
  access?: ClientAccess;
  /** The one folder that the node writes in, and how many bytes it may keep there. */
  cache: { folder: string; limit: number };
  /** Every core by default. */
  threads?: number;
  /** By default 4 GiB, or as much as the threads need. */
  memory?: number;
  /** Makes the node leave. Until then it works for one coordinator after another. */
  signal?: AbortSignal;
  onStatus?: (message: string) => void;
}

const RECONNECT_MS = 300;
/** A node that keeps failing stays away twice as long each time, up to this. */
const LONGEST_PAUSE_MS = 60_000;

const CLIENT_OPTIONS: ClientOptions = {
  ...CHANNEL_OPTIONS,
  // Each attempt gets a new connection, free of gRPC's ever longer waits.
  'grpc.use_local_subchannel_pool': 1,
  'grpc.enable_retries': 0,
};

/** Works for the coordinator at an address, waiting for it and reconnecting as needed. */
export async function runNode(options: NodeOptions): Promise<void> {
  const { cache, threads = availableParallelism() } = options;
  const { memory = Math.max(DEFAULT_MEMORY, threads * MEMORY_PER_THREAD) } = options;
  const shardCache = new ShardCache(cache.folder, cache.limit);
  expectTransfers();
  const executor = new ThreadExecutor(affordableThreads(threads, memory));
  try {
    // No task runs on this thread, which has heartbeats to send.
    await executor.start();
    await serve({ executor, shardCache, memory, findJob }, options);
  } finally {
    await executor.close();
  }
}

export async function serve(
  workshop: Workshop,
  { address: text, access, signal, onStatus }: Omit<NodeOptions, 'cache'>,
): Promise<void> {
  const address = parseAddress(text);
  const coordinator = `the coordinator at ${formatAddress(address)}`;
  const hello = {
    version: buildId(),
    name: `${hostname()}/${process.pid}`,
    threads: workshop.executor.slots,
  };
  let said = '';
  const say = (message: string): void => {
    if (message !== said) onStatus?.((said = message));
  };
  for (let pause = RECONNECT_MS; !signal?.aborted;) {
    const client = new CoordinatorServiceClient(
      ...clientArguments(address, access, CLIENT_OPTIONS),
    );
    const session = new Session(client, hello, workshop, () => {
      say(`working for ${coordinator}`);
    });
    const leave = session.leave.bind(session);
    signal?.addEventListener('abort', leave);
    const ending = await session.ended;
    signal?.removeEventListener('abort', leave);
    client.close();
    if (signal?.aborted) return;
    if (!session.joined) throwIfRefused(coordinator, ending);
    say(`${session.joined ? 'left' : 'waiting for'} ${coordinator}: ${explain(ending)}`);
    pause = session.faulted ? Math.min(2 * pause, LONGEST_PAUSE_MS) : RECONNECT_MS;
    await sleep(pause, undefined, { signal }).catch(() => undefined);
  }
}

function throwIfRefused(coordinator: string, { code, details }: StatusObject): void {
  const reasons: Partial<Record<status, string>> = {
    [status.UNAUTHENTICATED]:
      "the token is wrong or missing. Give the coordinator's with --token-file or NOISY_TOKEN.",
    [status.FAILED_PRECONDITION]: printable(details),
    [status.UNIMPLEMENTED]: 'what listens there is another kind of server. Check the address.',
  };
  const reason = reasons[code];
  if (reason) throw new NoisyError('bad-option', `${coordinator} refused this node: ${reason}`);
}

const CAUSES: [RegExp, string][] = [
  [/ECONNREFUSED/, 'nothing listens there yet'],
  [/Name resolution failed/, 'the name is not known'],
  [/altnames/, 'its certificate is not made out to that address'],
  [/certificate has expired/, 'its certificate has expired'],
  [/certificate/, 'its certificate is not trusted; check --tls-ca'],
  [/wrong version number|before secure TLS/, 'it does not answer in TLS'],
  [/No connection established/, 'no connection; if it uses TLS, give --tls-ca'],
];

/** gRPC's own words carry the time, which would make every attempt worth a new line. */
function explain({ details }: StatusObject): string {
  return CAUSES.find(([pattern]) => pattern.test(details))?.[1] ?? printable(details);
}
