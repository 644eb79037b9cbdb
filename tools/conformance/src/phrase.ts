import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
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
