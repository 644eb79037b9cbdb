import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { NoisyError } from '@noisy-channel/core';
import { isLoopback } from './address.js';

export interface ServerAccess {
  /** The certificate chain and its private key, in PEM. */
  tls?: { certificate: string; key: string };
  /** What clients must send as `authorization: Bearer TOKEN`. */
  token?: string;
  /** Allows an address beyond loopback without TLS or without a token. */
  insecure?: boolean;
}

export interface ClientAccess {
  /**
   * The certificate, in PEM, that the server's must be signed by; it turns TLS on. Without it, a
   * server beyond loopback must have a certificate from a public authority.
   */
  ca?: string;
  token?: string;
  /** Allows an address beyond loopback without a token and, unless `ca` is given, without TLS. */
  insecure?: boolean;
}

/** Loopback is open; any other address needs TLS and a token, unless `insecure` is set. */
export function checkServerAccess(host: string, { tls, token, insecure }: ServerAccess): void {
  checkToken(token);
  if (tls) checkKeyPair(tls.certificate, tls.key);
  if (isLoopback(host) || insecure || (tls && token)) return;
  const missing = [
    ...(tls ? [] : ['TLS (--tls-cert and --tls-key)']),
    ...(token ? [] : ['a token (--token-file or NOISY_TOKEN)']),
  ];
  throw new NoisyError(
    'bad-option',
    `other machines can reach ${host}, so listening there needs ${missing.join(' and ')}. ` +
      'On a network that you trust, pass --insecure instead.',
  );
}

export function checkClientAccess(host: string, { ca, token, insecure }: ClientAccess): void {
  checkToken(token);
  if (ca !== undefined)
    explaining('the CA file holds no PEM certificate', () => new X509Certificate(ca));
  if (isLoopback(host) || insecure || token) return;
  throw new NoisyError(
    'bad-option',
    `connecting to ${host} needs a token (--token-file or NOISY_TOKEN). ` +
      'On a network that you trust, pass --insecure instead.',
  );
}

function checkToken(token: string | undefined): void {
  if (token === undefined || /^[!-~]+$/.test(token)) return;
  throw new NoisyError(
    'bad-option',
    'the token must be one word of printable ASCII. Make one with: openssl rand -hex 32',
  );
}

function checkKeyPair(cert: string, key: string): void {
  explaining('the TLS certificate file holds no PEM certificate', () => new X509Certificate(cert));
  explaining("the TLS key must be the certificate's own, in PEM and without a passphrase", () =>
    createSecureContext({ cert, key: [{ pem: key }] }),
  );
}

function explaining(problem: string, parse: () => unknown): void {
  try {
    parse();
  } catch (cause) {
    throw new NoisyError('bad-option', `${problem}.`, { cause });
  }
}
