import type { Bench, Suite } from '../bench.js';
import type { Cost } from '../measure.js';
import type { Row } from '../report.js';
import { qualityOf, writeText, type Size } from './alignment/hansards.js';
import { noise } from './alignment/noise.js';
import { eflomal, fastAlign, giza } from './alignment/peers.js';

function ours(bench: Bench, model: string): Row {
  const options = ['--model', model, '--memory', '2G', '--threads', String(bench.threads)];
  const cost = bench.run(bench.noisy('align', 'train', 'text.fr', 'text.en', ...options));
  return { name: `noisy ${model}`, quality: qualityOf(bench), cost };
}

function theirs(bench: Bench, name: string, cost: Cost, method: string): Row {
  bench.run(bench.noisy('align', 'symmetrize', 'forward', 'backward', '--method', method));
  return { name: `${name}, ${method}`, quality: qualityOf(bench), cost };
}

function joint(bench: Bench, size: Size): void {
  writeText(bench, size);
  const rows = [ours(bench, 'joint')];
  if (bench.has('eflomal')) rows.push(theirs(bench, 'eflomal', eflomal(bench), 'intersection'));
  bench.compare(`Hansards, ${size}`, rows);
}

export const alignment: Suite = {
  'alignment/joint'(bench) {
    for (const size of ['1k', '10k', '100k'] as const) joint(bench, size);
  },

  'alignment/full'(bench) {
    joint(bench, 'full');
  },

  'alignment/diagonal'(bench) {
    for (const size of ['10k', '100k'] as const) {
      writeText(bench, size);
      const rows = [ours(bench, 'diagonal')];
      if (bench.has('fast_align'))
        rows.push(theirs(bench, 'fast_align', fastAlign(bench), 'grow-diag-final-and'));
      bench.compare(`Hansards, ${size}`, rows);
    }
  },

  'alignment/classic'(bench) {
    writeText(bench, '10k');
    for (const model of ['ibm1', 'hmm', 'ibm3'] as const) {
      const rows = [ours(bench, model)];
      if (bench.has('GIZA++', 'plain2snt.out', 'snt2cooc.out'))
        rows.push(theirs(bench, 'GIZA++', giza(bench, model), 'grow-diag-final-and'));
      bench.compare(`Hansards, 10k, ${model}`, rows);
    }
  },

  'alignment/noise': noise,
};
