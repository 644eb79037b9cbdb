import { appendFileSync, readFileSync, rmSync, statSync } from 'node:fs';
import { Random } from '@noisy-channel/core';
import type { Bench, Suite } from '../bench.js';
import { totalCost, type Cost } from '../measure.js';
import type { Row } from '../report.js';

const TRAIN = 'eltec-eng/train.txt';
/** The share of tokens that each copy of the text has replaced, to make new n-grams. */
const REPLACED = 0.12;

export const lm: Suite = {
  'lm/kenlm'(bench) {
    const text = bench.data(TRAIN);
    const toModel = train(bench, text, 'ours.noisy');
    const toArpa = train(bench, text, 'ours.arpa');
    rmSync(bench.path('ours.arpa'));
    const ours = (cost: Cost): Row => ({ name: 'noisy', cost });
    const query = ours(bench.run(bench.noisy('lm', 'perplexity', 'ours.noisy', text)));
    const score = {
      name: 'noisy lm score',
      cost: bench.run(bench.noisy('lm', 'score', 'ours.noisy', text)),
    };
    if (!bench.has('lmplz', 'build_binary', 'query')) {
      bench.compare('Text to a queryable model', [ours(toModel.cost)]);
      bench.compare('Text to ARPA', [ours(toArpa.cost)]);
      bench.compare('Scoring the training text', [query, score]);
      return;
    }
    const lmplz = bench.run({
      command: ['lmplz', '-o', '5', '-S', '2G', '-T', '.'],
      stdin: text,
      stdout: 'kenlm.arpa',
    });
    const build = bench.run(['build_binary', 'kenlm.arpa', 'kenlm.bin']);
    const convert = bench.run(bench.noisy('lm', 'convert', 'kenlm.arpa', 'converted.noisy'));
    const queryKenlm = (name: string, ...flags: string[]): Row => ({
      name,
      cost: bench.run({ command: ['query', ...flags, 'kenlm.bin'], stdin: text }),
    });
    const both = { name: 'lmplz, build_binary', cost: totalCost([lmplz, build]) };
    bench.compare('Text to a queryable model', [ours(toModel.cost), both]);
    bench.compare('Text to ARPA', [ours(toArpa.cost), { name: 'lmplz', cost: lmplz }]);
    bench.compare('ARPA to a model', [ours(convert), { name: 'build_binary', cost: build }]);
    bench.compare('Perplexity of the training text', [
      query,
      queryKenlm('query -v summary', '-v', 'summary'),
    ]);
    bench.compare('A score for each of its lines', [
      score,
      queryKenlm('query -v sentence', '-v', 'sentence'),
    ]);
  },

  'lm/compact'(bench) {
    const { ngrams } = train(bench, bench.data(TRAIN), 'default');
    bench.run(bench.noisy('lm', 'convert', 'default', 'compact', '--compact'));
    const rows = ['default', 'compact'].map((model) => {
      const { cpuSeconds, peakBytes } = bench.run(
        bench.noisy('lm', 'perplexity', model, bench.data(TRAIN)),
      );
      const bytes = statSync(bench.path(model)).size / ngrams;
      return [
        model,
        bytes.toFixed(2),
        ...perplexities(bench, model),
        cpuSeconds.toFixed(1),
        megabytes(peakBytes),
      ];
    });
    const header = [
      'Form',
      'Bytes per n-gram',
      'Perplexity',
      'Without OOVs',
      'Scoring, CPU s',
      'Peak MB',
    ];
    bench.table('The two forms of the 5-gram', header, rows);
  },

  'lm/smoothing'(bench) {
    const methods = [
      ['kneser-ney'],
      ['interpolated', '--heldout', bench.data('eltec-eng/dev.txt')],
      ['good-turing'],
      ['laplace', '--add-k', '0.001'],
      ['laplace'],
    ];
    const rows = methods.map((method) => [
      method[1] === '--add-k' ? method.join(' ') : method[0],
      ...['2', '3', '5'].map((order) => {
        train(bench, bench.data(TRAIN), 'model', '--order', order, '--smoothing', ...method);
        return perplexities(bench, 'model')[1];
      }),
    ]);
    bench.table(
      'Test perplexity without OOVs',
      ['Smoothing', 'Order 2', 'Order 3', 'Order 5'],
      rows,
    );
  },

  'lm/scale'(bench) {
    const lines = readFileSync(bench.data(TRAIN), 'utf8').trimEnd().split('\n');
    const tokens = lines.flatMap((line) => line.split(' '));
    const random = new Random(1);
    const vary = (word: string): string =>
      random.next() < REPLACED ? tokens[random.below(tokens.length)] : word;
    for (let copy = 0; copy < 10; copy++) {
      appendFileSync(
        bench.path('large.txt'),
        lines.map((line) => `${line.replace(/[^ ]+/g, vary)}\n`).join(''),
      );
    }
    const rows = [bench.data(TRAIN), 'large.txt'].map((text, index) => {
      const size = tokens.length * 10 ** index;
      const { cost, ngrams } = train(bench, text, 'model', '--memory', '500M');
      const figures = [size / 1e6, ngrams / 1e6, cost.cpuSeconds, (cost.cpuSeconds * 1e9) / size];
      return [
        ...figures.map((figure) => figure.toFixed(1)),
        megabytes(cost.peakBytes),
        megabytes(statSync(bench.path('model')).size),
      ];
    });
    const header = ['M tokens', 'M n-grams', 'CPU s', 'ns per token', 'Peak MB', 'Model MB'];
    bench.table('Training a 5-gram with --memory 500M (524 MB)', header, rows);
  },
};

function train(
  bench: Bench,
  text: string,
  model: string,
  ...flags: string[]
): { cost: Cost; ngrams: number } {
  const threads = String(bench.threads);
  const cost = bench.run(
    bench.noisy('lm', 'train', text, '-o', model, '--threads', threads, '--json', ...flags),
  );
  const { ngramCounts } = JSON.parse(bench.read()) as { ngramCounts: number[] };
  return { cost, ngrams: ngramCounts.reduce((sum, count) => sum + count) };
}

/** On the test text, with and without its unknown words. */
function perplexities(bench: Bench, model: string): string[] {
  bench.run(bench.noisy('lm', 'perplexity', model, bench.data('eltec-eng/test.txt'), '--json'));
  const result = JSON.parse(bench.read()) as { perplexity: number; perplexityWithoutOov: number };
  return [result.perplexity.toFixed(3), result.perplexityWithoutOov.toFixed(3)];
}

function megabytes(bytes: number): string {
  return (bytes / 1e6).toFixed(0);
}
