import { makeGenericClientConstructor, status, type ServiceError } from '@grpc/grpc-js';
import type { ClientAccess, ServerAccess } from './access.js';
import {
  checkClientAccess,
  checkServerAccess,
  clientArguments,
  hasBearerToken,
  isLoopback,
  listen,
  parseAddress,
} from './index.js';
import { selfSigned } from './testing/certificate.js';

const method = (path: string) => ({
  path,
  requestStream: false,
  responseStream: false,
  requestSerialize: (text: string) => Buffer.from(text),
  requestDeserialize: String,
  responseSerialize: (text: string) => Buffer.from(text),
  responseDeserialize: String,
});
const SERVICE = { secret: method('/test.Secret/Get'), health: method('/test.Health/Get') };
const Client = makeGenericClientConstructor(SERVICE, 'test');

/** The answer to one call, or its status code. */
async function ask(name: keyof typeof SERVICE, served: ServerAccess, offered: ClientAccess) {
  const answer = (_: unknown, reply: (error: null, text: string) => void) => reply(null, 'data');
  const { server, address } = await listen(
    parseAddress('0'),
    served,
    (server) => server.addService(SERVICE, { secret: answer, health: answer }),
    { openServices: ['test.Health'] },
  );
  const client = new Client(...clientArguments(address, offered));
  const result = await new Promise((resolve) =>
    client[name]('?', (error: ServiceError | null, text: string) => resolve(error?.code ?? text)),
  );
  client.close();
  server.forceShutdown();
  return result;
}

const tls = selfSigned([127, 0, 0, 1]);

test('only the right token gets an answer, except from an open service', async () => {
  const served = { token: 'right' };
  expect(await ask('secret', served, { token: 'right' })).toBe('data');
  expect(await ask('secret', served, { token: 'wrong' })).toBe(status.UNAUTHENTICATED);
  expect(await ask('secret', served, {})).toBe(status.UNAUTHENTICATED);
  expect(await ask('health', served, {})).toBe('data');
});

test('TLS needs a trusted certificate that names the address', async () => {
  const elsewhere = selfSigned([127, 0, 0, 2]);
  expect(await ask('secret', { tls }, { ca: tls.certificate })).toBe('data');
  expect(await ask('secret', { tls }, { ca: elsewhere.certificate })).toBe(status.UNAVAILABLE);
  expect(await ask('secret', { tls: elsewhere }, { ca: elsewhere.certificate })).toBe(
    status.UNAVAILABLE,
  );
});

test('an address beyond loopback needs TLS and a token, or the word insecure', () => {
  expect(() => checkServerAccess('0.0.0.0', {})).toThrow(/needs TLS .* and a token/);
  expect(() => checkServerAccess('::', { tls })).toThrow(/needs a token/);
  expect(() => checkServerAccess('0.0.0.0', { token: 'x' })).toThrow(/needs TLS/);
  expect(() => checkClientAccess('lead.example', {})).toThrow(/needs a token/);
  expect(() => checkServerAccess('0.0.0.0', { tls, token: 'x' })).not.toThrow();
  expect(() => checkServerAccess('0.0.0.0', { insecure: true })).not.toThrow();
  expect(['127.8.0.1', '::1', 'LocalHost'].every(isLoopback)).toBe(true);
  expect(['128.0.0.1', '::', '127.0.0.1.example', ''].some(isLoopback)).toBe(false);
});

test('an empty token and a key of another certificate are refused', () => {
  const mixed = { ...tls, key: selfSigned([127, 0, 0, 1]).key };
  expect(() => checkServerAccess('localhost', { token: '' })).toThrow(/the token must be/);
  expect(() => checkServerAccess('localhost', { tls: mixed })).toThrow(/certificate's own/);
  expect(() => checkServerAccess('localhost', { tls: { ...tls, key: '' } })).toThrow(/TLS key/);
});

test('addresses and bearer headers are read as people write them', () => {
  expect(parseAddress(' [::1]:80 ')).toEqual({ host: '::1', port: 80 });
  expect(parseAddress(':7400')).toEqual({ host: '127.0.0.1', port: 7400 });
  for (const text of ['lead', 'lead:70000', 'http://lead:80']) {
    expect(() => parseAddress(text)).toThrow(/HOST:PORT/);
  }
  expect(hasBearerToken('bearer  abc', 'abc')).toBe(true);
  expect(['abc', 'Bearer ab', 'Bearer ', undefined].some((h) => hasBearerToken(h, 'abc'))).toBe(
    false,
  );
});
