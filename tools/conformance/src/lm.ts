import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import type { Perplexity } from '@noisy-channel/lm';
import { assertClose, data, noisy, scratch } from './harness.js';

const TOLERANCE = 1e-4;

type Arpa = Map<string, [logProbability: number, backoff: number]>;

function linesOf(text: string): string[][] {
  return text
    .trimEnd()
    .split('\n')
    .map((line) => line.split('\t'));
}

function readArpa(path: string): Arpa {
  const ngrams = linesOf(readFileSync(path, 'utf8')).filter((fields) => fields.length > 1);
  return new Map(
    ngrams.map(([own, words, backoff = '0']) => [words, [Number(own), Number(backoff)]]),
  );
}

/** The same n-grams with the same numbers, but for the `<unk>` that SRILM's files lack. */
function assertSameArpa(path: string, referencePath: string): void {
  const [ours, reference] = [readArpa(path), readArpa(referencePath)];
  if (!reference.has('<unk>')) ours.delete('<unk>');
  assert.deepEqual(
    [...ours.keys()].filter((words) => !reference.has(words)),
    [],
  );
  for (const [words, [logProbability, backoff]] of reference) {
    const [own, ownBackoff] = ours.get(words) ?? [NaN, NaN];
    assertClose(own, logProbability, TOLERANCE, words);
    assertClose(ownBackoff, backoff, TOLERANCE, `the back-off of ${words}`);
  }
}

function perplexityOf(model: string, text: string): Perplexity {
  return JSON.parse(noisy('lm', 'perplexity', model, text, '--json')) as Perplexity;
}

for (const name of ['o3', 'o5', 'o3.prune011', 'o5.prune011']) {
  const reference = (file: string): string => data('reference/kenlm', file);

  void test(`lm train makes the ${name} model of lmplz`, () => {
    const [model, prune] = [scratch(`${name}.arpa`), name.includes('prune') ? '0,1,1' : '0'];
    noisy('lm', 'train', reference('train.txt'), '-o', model, '--order', name[1], '--prune', prune);
    assertSameArpa(model, reference(`${name}.arpa`));
  });

  void test(`lm score and perplexity agree with KenLM's query on ${name}`, () => {
    const [model, text] = [reference(`${name}.arpa`), reference('test.txt')];
    const ours = linesOf(noisy('lm', 'score', model, text, '--words'));
    linesOf(readFileSync(reference(`${name}.words`), 'utf8')).forEach((expected, line) => {
      ours[line].slice(1).forEach((field, index) => {
        const [[word, length, score], theirs] = [field.split(' '), expected[index].split(' ')];
        assert.equal(length, theirs[1]);
        assertClose(Number(score), Number(theirs[2]), TOLERANCE, word);
      });
    });
    const summary = linesOf(readFileSync(reference(`${name}.summary`), 'utf8'));
    const { perplexity, perplexityWithoutOov, oov, tokens } = perplexityOf(model, text);
    [perplexity, perplexityWithoutOov, oov, tokens].forEach((value, line) => {
      assertClose(value, Number(summary[line][1]), 0.001, summary[line][0]);
    });
  });
}

void test("lm train makes SRILM's Katz model, and lm prune its pruned form", () => {
  const reference = (file: string): string => data('reference/srilm', `republic.${file}`);
  const [model, pruned] = [scratch('katz.arpa'), scratch('katz.pruned.arpa')];
  noisy('lm', 'train', reference('txt'), '-o', model, '--order', '3', '--smoothing', 'good-turing');
  assertSameArpa(model, reference('katz3.arpa'));
  for (const whole of [model, reference('katz3.arpa')]) {
    noisy('lm', 'prune', whole, '-o', pruned, '--threshold', '1e-5');
    assertSameArpa(pruned, reference('katz3.pruned.arpa'));
  }
});

void test("a 5-gram of eltec-eng has KenLM's perplexity", () => {
  const model = scratch('eltec.noisy');
  noisy('lm', 'train', data('eltec-eng/train.txt'), '-o', model);
  const { perplexity, perplexityWithoutOov } = perplexityOf(model, data('eltec-eng/test.txt'));
  assertClose(perplexity, 116.266, 0.001, 'perplexity');
  assertClose(perplexityWithoutOov, 99.198, 0.001, 'perplexity without OOVs');
});
