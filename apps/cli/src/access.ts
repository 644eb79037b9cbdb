import { readFileSync } from 'node:fs';
import { fileError, NoisyError } from '@noisy-channel/core';
import type { ClientAccess, ServerAccess } from '@noisy-channel/rpc';
import type { Command } from 'commander';

interface SharedFlags {
  tokenFile?: string;
  insecure?: boolean;
}

export interface ServerAccessFlags extends SharedFlags {
  tlsCert?: string;
  tlsKey?: string;
}

export interface ClientAccessFlags extends SharedFlags {
  tlsCa?: string;
}

export function withServerAccessOptions(command: Command): Command {
  return withSharedOptions(
    command
      .option('--tls-cert <file>', 'the certificate to listen with, in PEM')
      .option('--tls-key <file>', "the certificate's private key, in PEM"),
  );
}

export function withClientAccessOptions(command: Command): Command {
  return withSharedOptions(
    command.option(
      '--tls-ca <file>',
      "use TLS, trusting this certificate: the server's or its signer's",
    ),
  );
}

// No option takes the token itself, because every user of a machine can read its command lines.
function withSharedOptions(command: Command): Command {
  // A command that can lead a cluster and can ask a server needs these only once.
  if (command.options.some(({ long }) => long === '--token-file')) return command;
  return command
    .option('--token-file <file>', 'a file that holds the secret token (default: $NOISY_TOKEN)')
    .option('--insecure', 'go beyond loopback without TLS and a token');
}

export function serverAccess({ tlsCert, tlsKey, ...flags }: ServerAccessFlags): ServerAccess {
  if (tlsCert === undefined && tlsKey === undefined) return sharedAccess(flags);
  if (tlsCert === undefined || tlsKey === undefined) {
    throw new NoisyError('bad-option', '--tls-cert and --tls-key go together. Give both.');
  }
  return { tls: { certificate: read(tlsCert), key: read(tlsKey) }, ...sharedAccess(flags) };
}

export function clientAccess({ tlsCa, ...flags }: ClientAccessFlags): ClientAccess {
  return { ca: tlsCa === undefined ? undefined : read(tlsCa), ...sharedAccess(flags) };
}

function sharedAccess({ tokenFile, insecure }: SharedFlags): ServerAccess & ClientAccess {
  // An empty token is passed on to be refused: taking it for none would open the server.
  const token = tokenFile === undefined ? process.env.NOISY_TOKEN?.trim() : read(tokenFile);
  return { token, insecure };
}

function read(path: string): string {
  try {
    // Trimming takes off a byte order mark too.
    return readFileSync(path, 'utf8').trim();
  } catch (error) {
    throw fileError('read', path, error);
  }
}
