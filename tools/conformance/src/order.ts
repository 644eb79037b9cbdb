import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { data, noisy, scratch } from './harness.js';

function linesOf(text: string): string[] {
  return text.split('\n').slice(0, -1);
}

function write(name: string, lines: readonly string[]): string {
  writeFileSync(scratch(name), lines.map((line) => `${line}\n`).join(''));
  return scratch(name);
}

/** The BLEU of a model's orders, which must be permutations of the bags. */
function bleuOf(model: string, bags: string, reference: string): number {
  const sorted = (lines: string[]): string[][] => lines.map((line) => line.split(' ').sort());
  const orders = linesOf(noisy('order', 'run', model, bags));
  assert.deepEqual(sorted(orders), sorted(linesOf(readFileSync(bags, 'utf8'))));
  return Number(noisy('eval', 'bleu', reference, write('orders', orders), '--tokenize', 'none'));
}

for (const [folder, train, bags, reference, baseline] of [
  ['multi30k', 'train.en', 'test2016.en.bags', 'test2016.en', 61.1],
  ['ewt', 'train.conllu', 'test.bags', 'test.txt', 27.5],
] as const) {
  void test(`the n-gram orders ${folder} as well as a beam search over KenLM`, () => {
    const model = scratch(`${folder}-order.noisy`);
    noisy('order', 'train', data(folder, train), '-o', model, '--method', 'ngram', '--lowercase');
    const score = bleuOf(model, data(folder, bags), data(folder, reference));
    assert.ok(score >= baseline, `BLEU ${score}`);
  });
}

void test('on a small treebank, combined beats the n-gram and is the same on any threads', () => {
  const sentences = readFileSync(data('ewt/train.conllu'), 'utf8').split('\n\n');
  const treebank = write(
    'small.conllu',
    sentences.filter((_, at) => at % 5 === 0).map((sentence) => `${sentence}\n`),
  );
  const [dev, bags, reference] = ['dev.txt', 'test.bags', 'test.txt'].map((name) =>
    write(
      name,
      linesOf(readFileSync(data('ewt', name), 'utf8')).filter((_, at) => at % 6 === 0),
    ),
  );
  const train = (name: string, ...options: string[]): string => {
    noisy('order', 'train', treebank, '-o', scratch(name), '--dev', dev, '--lowercase', ...options);
    return scratch(name);
  };
  const [one, two] = ['1', '2'].map((count) =>
    train(`combined-${count}.noisy`, '--epochs', '2', '--threads', count),
  );
  assert.ok(readFileSync(one).equals(readFileSync(two)));
  const ngram = train('ngram.noisy', '--method', 'ngram');
  const gain = bleuOf(one, bags, reference) - bleuOf(ngram, bags, reference);
  assert.ok(gain >= 2, `a gain of ${gain} BLEU`);
});
