import { isIP } from 'node:net';
import { checkServerIdentity } from 'node:tls';
import {
  ChannelCredentials,
  logVerbosity,
  Server,
  ServerCredentials,
  setLogVerbosity,
  type ClientOptions,
  type ServerOptions,
} from '@grpc/grpc-js';
import { NoisyError } from '@noisy-channel/core';
import {
  checkClientAccess,
  checkServerAccess,
  type ClientAccess,
  type ServerAccess,
} from './access.js';
import { formatAddress, isLoopback, type Address } from './address.js';
import { requireToken, sendToken } from './token.js';

export interface ListenOptions extends ServerOptions {
  /** Full names of the services that need no token. */
  openServices?: readonly string[];
}

/**
 * Starts a server under the access rules, with the services that `addServices` gives it.
 * @returns The server and its address, in which port 0 has become a free port.
 */
export async function listen(
  address: Address,
  access: ServerAccess,
  addServices: (server: Server) => void,
  { openServices, interceptors = [], ...options }: ListenOptions = {},
): Promise<{ server: Server; address: Address }> {
  checkServerAccess(address.host, access);
  // gRPC would print a failure to bind in its own words, ahead of ours.
  if (!process.env.GRPC_VERBOSITY) setLogVerbosity(logVerbosity.NONE);
  const guards = access.token === undefined ? [] : [requireToken(access.token, openServices)];
  const server = new Server({ ...options, interceptors: [...guards, ...interceptors] });
  addServices(server);
  const port = await new Promise<number>((resolve, reject) => {
    server.bindAsync(formatAddress(address), serverCredentials(access), (error, port) => {
      if (error) reject(listenError(address, error));
      else resolve(port);
    });
  });
  return { server, address: { ...address, port } };
}

function serverCredentials({ tls }: ServerAccess): ServerCredentials {
  if (!tls) return ServerCredentials.createInsecure();
  return ServerCredentials.createSsl(null, [
    { cert_chain: Buffer.from(tls.certificate), private_key: Buffer.from(tls.key) },
  ]);
}

/** Words a failure to bind for the user. */
export function listenError(address: Address, cause: Error): NoisyError {
  const problem = cause.message.includes('EADDRINUSE')
    ? 'the port is in use. Choose another.'
    : cause.message.includes('EACCES')
      ? 'permission denied. Choose a port above 1023.'
      : 'it is not an address of this machine.';
  return new NoisyError('bad-option', `cannot listen on ${formatAddress(address)}: ${problem}`, {
    cause,
  });
}

/** The arguments of any generated client's constructor, under the access rules. */
export function clientArguments(
  address: Address,
  access: ClientAccess = {},
  { interceptors = [], ...options }: ClientOptions = {},
): [target: string, credentials: ChannelCredentials, options: ClientOptions] {
  const { host } = address;
  checkClientAccess(host, access);
  const encrypted = access.ca !== undefined || !(isLoopback(host) || access.insecure);
  return [
    `dns:${formatAddress(address)}`,
    encrypted ? tlsCredentials(host, access.ca) : ChannelCredentials.createInsecure(),
    {
      // The token goes to the address that the user named, not to a proxy from the environment.
      'grpc.enable_http_proxy': 0,
      'grpc.service_config_disable_resolution': 1,
      // TLS allows no IP address as a server name; the certificate is still checked against it.
      ...(encrypted && isIP(host) !== 0 && { 'grpc.ssl_target_name_override': 'noisy.invalid' }),
      ...options,
      interceptors: [...(access.token ? [sendToken(access.token)] : []), ...interceptors],
    },
  ];
}

function tlsCredentials(host: string, ca: string | undefined): ChannelCredentials {
  return ChannelCredentials.createSsl(ca === undefined ? null : Buffer.from(ca), null, null, {
    checkServerIdentity: (_, certificate) => checkServerIdentity(host, certificate),
  });
}
