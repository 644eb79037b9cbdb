import { request as httpRequest } from 'node:http';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { credentials, loadPackageDefinition, status } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { startServer, type LaunchedServer } from '@noisy-channel/launch';
import { DecoderClient } from '@noisy-channel/rpc';
import { protoPath as healthProto } from 'grpc-health-check';
import { sentences, toyWorkspace } from './testing/toy-models.js';

const { path, write, noisy, attempt } = toyWorkspace();
const LINES = [...sentences(70, 5, 4), '', '| ||| [x] <s> __proto__ 😀', 'confidential'];

let server: LaunchedServer;
let client: DecoderClient;
let log = '';

beforeAll(async () => {
  write('input', LINES);
  noisy('mt', 'train', 'source', 'target', '--tokenized', '-o', 'toy.noisy');
  server = await startServer(
    [path('toy.noisy'), '--web', '0', '--metrics', '0'],
    (text) => (log += text),
  );
  client = new DecoderClient(server.address);
});

afterAll(async () => {
  client.close();
  await server.stop();
});

test.each(['beam', 'coarse-to-fine', 'astar'])(
  '%s gives the same results everywhere',
  async (search) => {
    const options = ['input', '--search', search, '--nbest', '2', '--json'];
    const printed = noisy('mt', 'translate', 'toy.noisy', ...options, '--threads', '1');
    expect(noisy('mt', 'translate', 'toy.noisy', ...options, '--threads', '3')).toBe(printed);
    const parsed = printed
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    const remote = noisy('mt', 'translate', 'toy', ...options, '--server', server.address);
    expect(
      remote
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual(parsed);
    const responses = await Promise.all(
      LINES.map((text) => client.translate({ text, search, nbest: 2 })),
    );
    expect(
      responses.map(({ translations: [{ text, score, optimal }] }) => ({ text, score, optimal })),
    ).toEqual(parsed.map(({ text, score, optimal }) => ({ text, score, optimal })));
  },
);

test('streams of scores, orders and links answer as single calls do', async () => {
  noisy('lm', 'train', 'source', '-o', 'words.noisy');
  noisy('align', 'train', 'source', 'target', '-o', 'links.noisy');
  const other = await startServer([path('words.noisy'), path('links.noisy')], () => undefined);
  const caller = new DecoderClient(other.address);
  const texts = sentences(30, 5, 4).map((text) => ({ text }));
  const pairs = texts.map(({ text }) => ({ source: text, target: text.replaceAll('s', 't') }));
  const all = (responses: AsyncIterable<unknown>) => Readable.from(responses).toArray();
  try {
    expect(await all(caller.scoreStream(texts))).toEqual(
      await Promise.all(texts.map((text) => caller.score(text))),
    );
    expect(await all(caller.orderStream(texts))).toEqual(
      await Promise.all(texts.map((text) => caller.order(text))),
    );
    expect(await all(caller.alignStream(pairs))).toEqual(
      await Promise.all(pairs.map((pair) => caller.align(pair))),
    );
    const { models } = await caller.listModels();
    expect(models.find(({ name }) => name === 'links')?.methods).toEqual(['Align', 'AlignStream']);
  } finally {
    caller.close();
    await other.stop();
  }
});

test('lines keep their place, and odd tokens are just words', () => {
  const [translated, empty, odd] = noisy('mt', 'translate', 'toy.noisy', 'input')
    .split('\n')
    .slice(69);
  expect(translated.replace(/[tu]/g, 's')).toBe(LINES[69]);
  expect([empty, odd]).toEqual(LINES.slice(70, 72));
});

test.each([
  [{ model: 'other' }, status.NOT_FOUND, /name one of: toy/],
  [{ search: 'greedy' }, status.INVALID_ARGUMENT, /no search called/],
  [{ nbest: 1e6 }, status.INVALID_ARGUMENT, /nbest/],
  [{ beam: 1e9 }, status.INVALID_ARGUMENT, /beam/],
  [{ text: 'x'.repeat(5e6) }, status.INVALID_ARGUMENT, /past the limit/],
  [{ text: 'x '.repeat(20_000) }, status.INVALID_ARGUMENT, /20000 words/],
  [{ glossary: [{ source: 'confidential', target: '' }] }, status.INVALID_ARGUMENT, /empty side/],
])(
  'a wrong request is refused (%#), after the answers before it in a stream',
  async (fields, code, details) => {
    const wrong = { text: 'confidential', ...fields };
    const refusal = { code, details: expect.stringMatching(details) };
    await expect(client.translate(wrong)).rejects.toMatchObject(refusal);
    const answered: string[] = [];
    const requests = [...LINES.map((text) => ({ text })), wrong, { text: 's1' }];
    const read = async () => {
      for await (const { sourceWords } of client.translateStream(requests))
        answered.push(sourceWords.join(' '));
    };
    await expect(read()).rejects.toMatchObject(refusal);
    expect(answered).toEqual(LINES);
  },
);

test('the command names the line that is refused, here or by a server', () => {
  write('long', ['s1', 'x '.repeat(20_000)]);
  for (const system of [['toy.noisy'], ['toy', '--server', server.address]]) {
    const result = attempt('mt', 'translate', ...system, 'long');
    expect(result).toMatchObject({ status: 2, stdout: expect.stringMatching(/^[tu]1\n$/) });
    expect(result.stderr).toMatch(/^error: long, line 2: 20000 words .*\n$/);
  }
});

test('health and reflection answer standard clients', async () => {
  const reflectionProto = join(
    dirname(require.resolve('@grpc/reflection')),
    '../proto/grpc/reflection/v1/reflection.proto',
  );
  const { grpc } = loadPackageDefinition(
    loadSync([healthProto, reflectionProto], { enums: String }),
  );
  const health = new grpc.health.v1.Health(server.address, credentials.createInsecure());
  const state = await new Promise((resolve) => health.check({}, (_, reply) => resolve(reply)));
  expect(state).toEqual({ status: 'SERVING' });

  const reflection = new grpc.reflection.v1.ServerReflection(
    server.address,
    credentials.createInsecure(),
  );
  const call = reflection.serverReflectionInfo();
  call.write({ listServices: '' });
  call.write({ fileContainingSymbol: 'noisy.decoder.v1.DecoderService' });
  const [list, file] = await call.end().toArray();
  expect(list.listServicesResponse.service).toContainEqual({
    name: 'noisy.decoder.v1.DecoderService',
  });
  expect(String(file.fileDescriptorResponse.fileDescriptorProto[0])).toContain('TranslateRequest');
  health.close();
  reflection.close();
});

function post(url: string, headers: Record<string, string>, body = '{"text": "s1"}') {
  return new Promise((resolve) => {
    httpRequest(url, { method: 'POST', headers }, (response) =>
      resolve(response.resume().statusCode),
    ).end(body);
  });
}

test("the page's API refuses other sites and malformed requests", async () => {
  const url = `${server.webUrl}/api/Translate`;
  expect(await post(url, { origin: String(server.webUrl) })).toBe(200);
  expect(await post(url, { origin: 'http://elsewhere.example' })).toBe(403);
  expect(await post(url, { origin: 'null' })).toBe(403);
  expect(await post(url, { host: 'rebound.example', origin: 'http://rebound.example' })).toBe(403);
  for (const body of ['', '{"nbest": -1}', '{"glossary": 3}'])
    expect(await post(url, {}, body)).toBe(400);
});

test('with a token, gRPC, the page and the metrics all need it', async () => {
  const ports = ['--web', '0', '--metrics', '0'];
  const guarded = await startServer([
    path('toy.noisy'),
    ...ports,
    '--token-file',
    write('token', ['right']),
  ]);
  const answers = [];
  for (const token of ['right', 'wrong']) {
    const caller = new DecoderClient(guarded.address, { token });
    const headers = { authorization: `Bearer ${token}` };
    answers.push([
      await caller.listModels().then(
        () => status.OK,
        (error) => error.code,
      ),
      await post(`${guarded.webUrl}/api/Translate`, headers),
      (await fetch(String(guarded.metricsUrl), { headers })).status,
    ]);
    caller.close();
  }
  await guarded.stop();
  expect(answers).toEqual([
    [status.OK, 200, 200],
    [status.UNAUTHENTICATED, 401, 401],
  ]);
});

test.each([
  [['toy.noisy', '--host', '0.0.0.0'], /needs TLS/],
  [['missing.noisy'], /no such file/],
  [['source'], /not a Noisy Channel model/],
  [['toy.noisy', './toy.noisy'], /two models would be named "toy"/],
])('serve %j is refused', (args, cause) => {
  const { status, stderr } = attempt('serve', '--port', '0', ...args);
  expect(stderr).toMatch(cause);
  expect([status, stderr.trimEnd().split('\n').length]).toEqual([2, 1]);
});

test('the log and the metrics count calls and hold none of their text', async () => {
  await client.translate({ text: 'confidential' });
  await client.translate({ model: 'confidential' }).catch(() => undefined);
  const metrics = await (await fetch(String(server.metricsUrl))).text();
  expect(metrics).toMatch(
    /^noisy_calls_total\{method="Translate",model="toy",status="OK"\} [1-9]/m,
  );
  await server.stop();
  const entries = log
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(entries).toContainEqual(
    expect.objectContaining({ method: 'Translate', status: 'NOT_FOUND' }),
  );
  expect(log + metrics).not.toContain('confidential');
});
