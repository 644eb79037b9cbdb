import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { after, before, suite, test } from 'node:test';
import { startServer, type LaunchedServer } from '@noisy-channel/launch';
import { DecoderClient } from '@noisy-channel/rpc';
import { chromium, type Browser, type Page } from 'playwright-core';
import { sample, servedModels } from './models.js';

const TOKEN = 'a-token-for-the-page';
const MARKUP = '<img src=x onerror=alert(1)>';

function launchChromium(): Promise<Browser> {
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const microphone = [
    '--use-fake-ui-for-media-stream',
    '--use-fake-device-for-media-stream',
    `--use-file-for-fake-audio-capture=${sample('speech/yes.wav')}%noloop`,
  ];
  return chromium.launch({ executablePath, args: ['--disable-quic', ...microphone] });
}

void suite('the web page, in Chromium', () => {
  let server: LaunchedServer;
  let client: DecoderClient;
  let browser: Browser;
  let page: Page;
  const problems: string[] = [];

  const texts = (selector: string): Promise<string[]> => page.locator(selector).allTextContents();
  const answered = (): Promise<void> => page.locator('[aria-busy=false]').waitFor();
  async function ask(model: string, ...fields: string[]): Promise<void> {
    await page.getByRole('button', { name: model }).click();
    const boxes = await page.getByRole('textbox').all();
    for (const [index, box] of boxes.entries()) await box.fill(fields[index]);
    await boxes[0].press('Enter');
    await answered();
  }

  before(async () => {
    const models = servedModels();
    writeFileSync(sample('token'), TOKEN);
    server = await startServer([...models, '--web', '0', '--token-file', sample('token')]);
    client = new DecoderClient(server.address, { token: TOKEN });
    browser = await launchChromium();
    page = await browser.newPage();
    page.on('pageerror', (error) => problems.push(error.message));
    await page.goto(String(server.webUrl));
  });

  after(async () => {
    await server.stop();
    client.close();
    await browser.close();
  });

  void test('shows nothing until it has the right token', async () => {
    const field = page.getByLabel('token');
    await field.fill('wrong');
    await field.press('Enter');
    assert.match(String(await page.getByRole('alert').textContent()), /wrong or missing token/);
    assert.deepEqual(await texts('nav button'), []);
    await field.fill(TOKEN);
    await field.press('Enter');
    await page.getByRole('button', { name: 'de-en' }).waitFor();
  });

  void test("links a translation's phrases and lists its alternatives", async () => {
    const text = 'Ein kleiner Hund rennt über die Wiese.';
    const { translations } = await client.translate({ text, nbest: 6 });
    await ask('de-en', text);
    assert.deepEqual(
      await texts('table button'),
      translations.map((translation) => translation.text),
    );
    await page.locator('table button').nth(1).click();
    assert.deepEqual(await texts('.answer'), [translations[1].text]);
    await page.locator('.links path').first().waitFor({ state: 'attached' });
    assert.equal(await page.locator('.links path').count(), translations[1].phrases.length);
  });

  void test('orders a bag of words', async () => {
    await ask('word-order', 'dog . a running is');
    assert.deepEqual(await texts('.answer'), ['a dog is running .']);
  });

  void test("shows each word's surprise", async () => {
    await ask('english', 'a man zyzzyva');
    assert.deepEqual(await texts('.surprise bdi'), ['a', 'man', 'zyzzyva', '</s>']);
    assert.match((await texts('.surprise > div'))[2], /unknown/);
  });

  void test('draws word links', async () => {
    await ask('links', 'ein hund', 'a dog');
    await page.locator('.links path').first().waitFor({ state: 'attached' });
    assert.equal(await page.locator('.links path').count(), 2);
  });

  void test('puts the words of a file over its spectrogram', async () => {
    await page.getByRole('button', { name: 'speech' }).click();
    await page.locator('input[type=file]').setInputFiles(sample('speech/yes.wav'));
    await answered();
    assert.match((await texts('.timeline:has(canvas) span')).join(), /^YES\n\d+%$/);
  });

  void test('transcribes what the microphone records', async () => {
    await page.getByRole('button', { name: 'Record' }).click();
    await page.waitForTimeout(2000);
    const response = page.waitForResponse('**/api/Recognize');
    await page.getByRole('button', { name: 'Stop' }).click();
    assert.equal((await response).status(), 200);
    await answered();
    assert.equal(await page.locator('.timeline canvas').count(), 1);
  });

  void test("shows users' text as text", async () => {
    for (const model of ['de-en', 'word-order', 'english', 'links']) {
      await ask(model, MARKUP, MARKUP);
      assert.match((await texts('[aria-live]')).join(), /<img/);
      assert.equal(await page.locator('main img').count(), 0);
    }
    assert.deepEqual(problems, []);
  });

  void test("cannot be called by another site's page", async (context) => {
    let log = '';
    const open = await startServer(
      [sample('english.noisy'), '--web', '0'],
      (text) => (log += text),
    );
    const site = createServer((_, response) => response.end('another site'));
    context.after(async () => {
      site.close().closeAllConnections();
      await open.stop();
    });
    await once(site.listen(0, '127.0.0.1'), 'listening');
    await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}`);
    const api = `${String(open.webUrl)}/api/Score`;
    const call = { method: 'POST', body: '{"text": "a man"}' };
    const failure = page.evaluate(([url, options]) => fetch(url, options), [api, call] as const);
    await assert.rejects(failure, /Failed to fetch/);
    assert.equal((await fetch(api, call)).status, 200);
    await open.stop();
    assert.equal(log.match(/"Score"/g)?.length, 1, 'only the call from outside the browser ran');
  });
});
