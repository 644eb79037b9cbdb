import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { test } from 'node:test';
import { assertClose, data, noisy, scratch } from './harness.js';

const MODEL = scratch('an4.noisy');

function numbersIn(text: string): number[] {
  return text.match(/\S+/g)?.map(Number) ?? [];
}

function train(...options: string[]): void {
  noisy(
    'asr',
    'train',
    data('an4/train'),
    '--lexicon',
    data('an4/lexicon.txt'),
    '-o',
    MODEL,
    ...options,
  );
}

function assertWer(lm: string, most: number): void {
  const heard = scratch('heard');
  writeFileSync(
    heard,
    noisy('asr', 'transcribe', MODEL, data('an4/test'), '--lm', data(`an4/${lm}.arpa`)),
  );
  const { score } = JSON.parse(noisy('eval', 'wer', data('an4/test/text'), heard, '--json')) as {
    score: number;
  };
  assert.ok(score <= most, `WER ${score} is above ${most}`);
}

void test("features are within 0.01 of Kaldi's", () => {
  for (const name of readdirSync(data('reference/kaldi-mfcc/wav'))) {
    const ours = numbersIn(noisy('asr', 'features', data('reference/kaldi-mfcc/wav', name)));
    const matrix = readFileSync(
      data('reference/kaldi-mfcc', `${basename(name, '.wav')}.deltas.txt`),
      'utf8',
    );
    const theirs = numbersIn(matrix.split(/[[\]]/)[1]);
    assert.equal(ours.length, theirs.length);
    theirs.forEach((value, at) => {
      assertClose(ours[at], value, 0.01, `number ${at} of ${name}`);
    });
  }
});

for (const [stage, most] of Object.entries({ vq: 25, mono: 10.9, triphone: 9 })) {
  void test(`on AN4, ${stage} has a WER of at most ${most}`, () => {
    train('--until', stage);
    assertWer('lm-shipped-uniform', most);
  });
}

void test("the default recipe beats Kaldi's best on AN4, and hears YES in every form of audio", () => {
  train();
  assertWer('lm-shipped-uniform', 7.4);
  assertWer('lm-train-bigram', 4.7);
  const lines = noisy('asr', 'transcribe', MODEL, data('reference/audio-forms'))
    .trimEnd()
    .split('\n');
  assert.deepEqual(
    lines.map((line) => line.replace(/^\S+ /, '')),
    Array<string>(19).fill('YES'),
  );
});
