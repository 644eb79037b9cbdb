import { copyFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { status } from '@grpc/grpc-js';
import { startServer, type LaunchedServer } from '@noisy-channel/launch';
import { DecoderClient } from '@noisy-channel/rpc';
import { ENDLESS, toyWorkspace, until } from './testing/toy-models.js';

const { path, noisy } = toyWorkspace();

let server: LaunchedServer;
let client: DecoderClient;
let log: string;

beforeAll(() => {
  noisy('mt', 'train', 'source', 'target', '--tokenized', '-o', 'toy.noisy');
  noisy('mt', 'train', 'source', 'source', '--tokenized', '-o', 'copying.noisy');
});

async function start(...options: string[]) {
  log = '';
  copyFileSync(path('toy.noisy'), path('live.noisy'));
  server = await startServer(
    [path('live.noisy'), '--metrics', '0', ...options],
    (text) => (log += text),
  );
  client = new DecoderClient(server.address);
}

afterEach(async () => {
  client.close();
  await server.stop();
});

const translate = async (text: string) => (await client.translate({ text })).translations[0].text;
const codeOf = (call: Promise<unknown>) =>
  call.then(
    () => status.OK,
    (error) => error.code,
  );
const untilInProgress = (count: number) =>
  until(async () =>
    (await (await fetch(String(server.metricsUrl))).text()).includes(
      `\nnoisy_requests_in_progress ${count}\n`,
    ),
  );

test('a slow request holds up no other, a full queue refuses, and cancelling frees both', async () => {
  await start('--threads', '2', '--queue', '1');
  const [running, waiting] = [new AbortController(), new AbortController()];
  const calls = [codeOf(client.translate(ENDLESS, running))];
  await untilInProgress(1);
  expect(await translate('s1')).toMatch(/^[tu]1$/);

  calls.push(codeOf(client.translate(ENDLESS, running)));
  await untilInProgress(2);
  calls.push(codeOf(client.translate(ENDLESS, waiting)));
  await untilInProgress(3);
  expect(await codeOf(translate('s1'))).toBe(status.RESOURCE_EXHAUSTED);

  waiting.abort();
  await untilInProgress(2);
  running.abort();
  await untilInProgress(0);
  expect(await Promise.all(calls)).toEqual([status.CANCELLED, status.CANCELLED, status.CANCELLED]);
});

test("a deadline and the server's time limit each stop a search", async () => {
  await start('--threads', '1', '--time-limit', '0.5');
  expect(await codeOf(client.translate(ENDLESS, { timeout: 200 }))).toBe(status.DEADLINE_EXCEEDED);
  await expect(client.translate(ENDLESS)).rejects.toThrow(
    /DEADLINE_EXCEEDED: the server's time limit/,
  );
  await untilInProgress(0);
});

test('replacing a model drops no request, and a damaged file leaves the old one serving', async () => {
  await start();
  writeFileSync(path('live.noisy'), readFileSync(path('copying.noisy')).subarray(0, -100));
  await until(() => log.includes('is cut short'));
  expect(await translate('s1')).toMatch(/^[tu]1$/);

  copyFileSync(path('copying.noisy'), path('next.noisy'));
  renameSync(path('next.noisy'), path('live.noisy'));
  const askUntilReplaced = async () => {
    for (let text = ''; text !== 's1';) expect((text = await translate('s1'))).toMatch(/^[stu]1$/);
  };
  await Promise.all(Array.from({ length: 8 }, askUntilReplaced));
  expect((await client.listModels()).models).toMatchObject([{ name: 'live', revision: 2 }]);
});

test('streams are limited in number, answer as requests come, and finish after SIGTERM', async () => {
  await start('--streams', '1');
  const requests = new PassThrough({ objectMode: true });
  const responses = client.translateStream(requests);
  requests.write({ text: 's1' });
  expect((await responses.next()).value.sourceWords).toEqual(['s1']);
  expect(await codeOf(client.translateStream([{ text: 's1' }]).next())).toBe(
    status.RESOURCE_EXHAUSTED,
  );

  const stopped = server.stop();
  await until(async () => (await codeOf(client.listModels())) !== status.OK);
  requests.end({ text: 's2' });
  expect((await responses.next()).value.sourceWords).toEqual(['s2']);
  expect((await responses.next()).done).toBe(true);
  expect(await stopped).toBe(0);
});
