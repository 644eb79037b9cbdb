import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { after, before, suite, test } from 'node:test';
import { startServer, type LaunchedServer } from '@noisy-channel/launch';
import { DecoderClient } from '@noisy-channel/rpc';
import { noisy } from '../harness.js';
import { firstLines, sample, servedModels } from './models.js';

const SEARCHES = ['beam', 'coarse-to-fine', 'astar'];
const WAV_HEADER_BYTES = 44;

function recordings(): string[] {
  return readdirSync(sample('speech/test/wav')).map((name) => sample(`speech/test/wav/${name}`));
}

function parseLines(printed: string): unknown[] {
  return printed
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line) as unknown);
}

void suite("a server gives the command's results", () => {
  let server: LaunchedServer;
  before(async () => (server = await startServer(servedModels())));
  after(() => server.stop());

  function assertSame(command: string, model: string, ...rest: string[]): void {
    const run = (...where: string[]): unknown[] =>
      parseLines(noisy(...command.split(' '), ...where, ...rest, '--json'));
    assert.deepEqual(run(model, '--server', server.address), run(sample(`${model}.noisy`)));
  }

  for (const search of SEARCHES) {
    const options = ['--search', search, '--nbest', '3'];
    void test(`Translate, by ${search}`, () => {
      assertSame('mt translate', 'de-en', firstLines('raw/test.de', 10), ...options);
    });
    void test(`Recognize, by ${search}`, () => {
      assertSame('asr transcribe', 'speech', ...recordings(), ...options);
    });
    void test(`Order, by ${search}`, () => {
      assertSame('order run', 'word-order', firstLines('test.bags', 10), ...options);
    });
  }

  void test('Score and Predict', () => {
    assertSame('lm score', 'english', sample('test.en'), '--words');
    assertSame('lm predict', 'english', sample('test.en'));
  });

  void test('Align', () => {
    for (const command of ['align apply', 'align score']) {
      assertSame(command, 'links', sample('test.de'), sample('test.en'));
    }
  });

  void test('RecognizeStream ends as Recognize does, after partial results', async (context) => {
    const client = new DecoderClient(server.address);
    context.after(() => {
      client.close();
    });
    const audio = readFileSync(recordings()[0]);
    const pieces = [];
    // An odd size, so that messages end in the middle of a sample.
    for (let at = WAV_HEADER_BYTES; at < audio.length; at += 3201) {
      pieces.push({ sampleRate: 16_000, samples: audio.subarray(at, at + 3201) });
    }
    const responses = [];
    for await (const response of client.recognizeStream(pieces)) responses.push(response);
    assert.deepEqual(responses.pop(), await client.recognize({ audio }));
    assert.ok(responses.length > 1 && responses.every(({ partial }) => partial));
  });
});
