import { BlockList, isIP } from 'node:net';
import { NoisyError } from '@noisy-channel/core';

export interface Address {
  /** A name or an IP address, without brackets. */
  host: string;
  port: number;
}

const DEFAULT_HOST = '127.0.0.1';
const MAX_PORT = 65535;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** Reads `host:port`, `[ipv6]:port`, or a port alone, which is on loopback. */
export function parseAddress(text: string): Address {
  const match = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]*)):)?(\d+)$/i.exec(text.trim());
  if (!match || Number(match[3]) > MAX_PORT) {
    throw new NoisyError(
      'bad-option',
      `"${text}" is not an address. Write HOST:PORT, as in 127.0.0.1:7400 or [::1]:7400.`,
    );
  }
  return { host: match[1] || match[2] || DEFAULT_HOST, port: Number(match[3]) };
}

export function formatAddress({ host, port }: Address): string {
  return `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;
}

/** No other name counts, whatever it resolves to today. */
export function isLoopback(host: string): boolean {
  const version = isIP(host);
  if (version === 0) return host.toLowerCase() === 'localhost';
  return LOOPBACK.check(host, version === 4 ? 'ipv4' : 'ipv6');
}
