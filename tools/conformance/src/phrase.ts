import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { startServer } from '@noisy-channel/launch';
import { assertClose, data, noisy, scratch } from './harness.js';

const SCORES = 2;

function rowsOf(path: string): string[][] {
  const lines = gunzipSync(readFileSync(path)).toString().trimEnd().split('\n');
  return lines.map((line) => line.split('|||').map((field) => field.trim()));
}

/** The same lines in the same order, but for scores that may differ by 0.1%. */
function assertSameTable(path: string, referencePath: string, fields: number = Infinity): void {
  const [rows, reference] = [rowsOf(path), rowsOf(referencePath)];
  assert.equal(rows.length, reference.length);
  reference.forEach((expected, index) => {
    const row = rows[index];
    const exact = (all: string[]): string[] => all.slice(0, fields).toSpliced(SCORES, 1);
    assert.deepEqual(exact(row), exact(expected));
    const [scores, expectedScores] = [row, expected].map((all) =>
      all[SCORES].split(' ').map(Number),
    );
    assert.equal(scores.length, expectedScores.length);
    expectedScores.forEach((score, column) => {
      assertClose(scores[column], score, 0.001 * score, row.join(' ||| '));
    });
  });
}

void test("phrase train makes Moses' phrase and reordering tables", () => {
  const [reference, folder] = [data('reference/moses-extract'), scratch('extracted')];
  const inputs = ['de', 'en', 'align'].map((suffix) => join(reference, `train.${suffix}`));
  noisy('phrase', 'train', ...inputs, '-o', folder, '--smoothing', 'none', '--format', 'moses');
  for (const name of ['phrase-table.gz', 'reordering-table.gz']) {
    assertSameTable(join(folder, name), join(reference, name));
  }
});

void test("Moses' tables come out of import and export as they went in", () => {
  const [reference, system, folder] = [
    data('reference/moses-decode'),
    scratch('imported'),
    scratch('exported'),
  ];
  noisy('mt', 'import', join(reference, 'moses.ini'), '-o', system);
  noisy('mt', 'export', system, '-o', folder);
  // A system does not keep the counts that follow the links.
  assertSameTable(join(folder, 'phrase-table.gz'), join(reference, 'phrase-table.gz'), 4);
  assertSameTable(join(folder, 'reordering-table.gz'), join(reference, 'reordering-table.gz'));
});

void test('an untuned Multi30k system reaches the BLEU of Moses, through gRPC too', async () => {
  const [system, output] = [scratch('de-en'), scratch('test2016.en')];
  noisy(
    'mt',
    'train',
    data('multi30k/train.de'),
    data('multi30k/train.en'),
    '-o',
    system,
    '--tokenized',
  );
  writeFileSync(output, noisy('mt', 'translate', system, data('multi30k/test2016.de')));
  const printed = noisy('eval', 'bleu', data('multi30k/test2016.en'), output, '--tokenize', 'none');
  assert.ok(Number(printed) >= 40.08, `BLEU is ${printed}`);
  const server = await startServer([system]);
  try {
    const served = noisy(
      'mt',
      'translate',
      'de-en',
      data('multi30k/test2016.de'),
      '--server',
      server.address,
    );
    assert.equal(served, readFileSync(output, 'utf8'));
  } finally {
    await server.stop();
  }
});

void test('a tuned system from several shards is the same file with 1, 2 and 5 threads', () => {
  const texts = ['de', 'en'].map((language) => {
    const lines = readFileSync(data(`multi30k/train.${language}`), 'utf8').split('\n');
    writeFileSync(scratch(language), lines.slice(0, 6000).join('\n'));
    return scratch(language);
  });
  const [one, ...others] = ['1', '2', '5'].map((threads) => {
    const options = ['--tokenized', '--hold-out', '200', '--rounds', '1', '--threads', threads];
    noisy('mt', 'train', ...texts, '-o', scratch('threads'), ...options);
    return readFileSync(scratch('threads'));
  });
  for (const other of others) assert.ok(other.equals(one));
});
