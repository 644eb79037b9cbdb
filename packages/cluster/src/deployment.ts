import { readFileSync } from 'node:fs';
import { fileError, NoisyError } from '@noisy-channel/core';
import { Client, Connection, type ConnectionOptions } from '@temporalio/client';
import type { NativeConnectionOptions } from '@temporalio/worker';

/** How to reach a Temporal server. */
export interface Deployment {
  namespace: string;
  connection: NativeConnectionOptions & { address: string };
}

export function localDeployment(address: string): Deployment {
  return { namespace: 'default', connection: { address } };
}

/** Takes the namespace and credentials from the variables that Temporal's own tools read. */
export function existingDeployment(address: string, needsTls: boolean): Deployment {
  const [crt, key, serverRootCACertificate] = ['CLIENT_CERT', 'CLIENT_KEY', 'SERVER_CA_CERT'].map(
    (name) => readIfNamed(setting(`TLS_${name}_PATH`)),
  );
  if (!crt !== !key) {
    throw new NoisyError(
      'bad-option',
      'TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH go together. Set both.',
    );
  }
  const apiKey = setting('API_KEY');
  const encrypted =
    /^(true|1)$/i.test(setting('TLS') ?? '') || Boolean(apiKey ?? crt ?? serverRootCACertificate);
  if (needsTls && !encrypted) {
    throw new NoisyError(
      'bad-option',
      `the Temporal server at ${address} is on another machine, so it needs TLS: set ` +
        'TEMPORAL_API_KEY or TEMPORAL_TLS=true. On a network that you trust, pass --insecure instead.',
    );
  }
  const tls = encrypted && {
    serverRootCACertificate,
    clientCertPair: crt && key && { crt, key },
    serverNameOverride: setting('TLS_SERVER_NAME'),
  };
  return { namespace: setting('NAMESPACE') ?? 'default', connection: { address, apiKey, tls } };
}

function setting(name: string): string | undefined {
  return process.env[`TEMPORAL_${name}`]?.trim() || undefined;
}

function readIfNamed(path: string | undefined): Buffer | undefined {
  try {
    return path === undefined ? undefined : readFileSync(path);
  } catch (error) {
    throw fileError('read', path ?? '', error);
  }
}

export function createClient({ namespace, connection }: Deployment): Client {
  const options: ConnectionOptions = {
    ...connection,
    // The scheduler has its own patience, and says what it is waiting for.
    interceptors: [],
    channelArgs: { 'grpc.enable_http_proxy': 0, 'grpc.max_reconnect_backoff_ms': 1000 },
  };
  return new Client({ namespace, connection: Connection.lazy(options) });
}
