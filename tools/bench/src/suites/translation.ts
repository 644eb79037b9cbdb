import { bleu, corpusScore } from '@noisy-channel/metrics';
import type { Bench, Suite } from '../bench.js';
import { totalCost, type Cost } from '../measure.js';
import { Moses, MOSES_PROGRAMS } from '../moses.js';
import type { Row } from '../report.js';

const SYSTEM = 'system.noisy';
const LOADS = 5;
const AS_MOSES = [
  '--without',
  'extra-scores,gap-orientation,word-guessing,class-lm',
  '--smoothing',
  'none',
];

/** One direction of Multi30k, tokenised or raw. */
class Task {
  /** The training files' path without the language. */
  readonly stem: string;

  constructor(
    readonly bench: Bench,
    readonly source: string,
    readonly target: string,
    private readonly setting: { raw?: boolean; pairs?: number } = {},
  ) {
    this.stem = bench.path('train');
    for (const language of [source, target]) {
      const lines = this.bench.lines(this.file('train', language)).slice(0, setting.pairs);
      bench.write(`train.${language}`, `${lines.join('\n')}\n`);
    }
  }

  get dev(): [string, string] {
    return [this.file('val', this.source), this.file('val', this.target)];
  }

  file(part: string, language: string): string {
    return this.bench.data('multi30k', this.setting.raw ? 'raw' : '.', `${part}.${language}`);
  }

  train(...options: string[]): Cost {
    const files = [this.source, this.target].map((language) => `${this.stem}.${language}`);
    const form = this.setting.raw ? [] : ['--tokenized'];
    return mt(this.bench, 'train', ...files, '-o', SYSTEM, ...form, ...options);
  }

  translate(part: string): Cost {
    return mt(this.bench, 'translate', SYSTEM, this.file(part, this.source));
  }

  /** Of what the last step printed. */
  bleu(part: string): string {
    const metric = bleu({ tokenize: this.setting.raw ? '13a' : 'none' });
    return corpusScore(
      metric,
      this.bench.lines('output'),
      this.bench.lines(this.file(part, this.target)),
    ).toFixed(2);
  }

  /** Trains, then translates the test set: a row for each. */
  ours(name: string, ...options: string[]): Row[] {
    return this.rows(name, this.train(...options), this.translate('test2016'));
  }

  theirs(name: string, moses: Moses, training: Cost): Row[] {
    return this.rows(name, training, moses.translate(this.file('test2016', this.source)));
  }

  private rows(name: string, ...costs: Cost[]): Row[] {
    return costs.map((cost) => ({ name, quality: `BLEU ${this.bleu('test2016')}`, cost }));
  }
}

function mt(bench: Bench, ...args: string[]): Cost {
  return bench.run(bench.noisy('mt', ...args, '--threads', String(bench.threads)));
}

function report(bench: Bench, title: string, contenders: Row[][]): void {
  bench.compare(
    `${title}: training`,
    contenders.map(([training]) => training),
  );
  bench.compare(
    `${title}: translating test2016`,
    contenders.map(([, translating]) => translating),
  );
}

function quickest(run: () => Cost): Cost {
  return Array.from({ length: LOADS }, run).sort(
    (left, right) => left.cpuSeconds - right.cpuSeconds,
  )[0];
}

/** Untuned and tuned. Moses' time leaves out binarising its tables, which its tuning needs. */
function againstMoses(task: Task, title: string): Moses | undefined {
  const { bench } = task;
  const untuned = [task.ours('noisy')];
  const tuned = [task.ours('noisy', '--dev', ...task.dev)];
  const moses = bench.has(...MOSES_PROGRAMS)
    ? new Moses(bench, `moses ${title}`.replace(/\W+/g, '-'))
    : undefined;
  if (moses) {
    const training = moses.train(task.stem, task.source, task.target);
    moses.binarize();
    untuned.push(task.theirs('Moses', moses, training));
    tuned.push(task.theirs('Moses', moses, totalCost([training, moses.tune(...task.dev)])));
  }
  report(bench, `${title}, untuned`, untuned);
  report(bench, `${title}, tuned`, tuned);
  return moses;
}

export const translation: Suite = {
  'translation/moses'(bench) {
    const moses = againstMoses(new Task(bench, 'de', 'en'), 'de-en');
    const word = bench.write('word', 'ein\n');
    const load = (name: string, system: string): Row => ({
      name,
      cost: quickest(() => mt(bench, 'translate', system, word)),
    });
    const rows = [load('noisy, its own tuned system', SYSTEM)];
    if (moses) {
      bench.run(bench.noisy('mt', 'import', 'moses-de-en/model/moses.ini', '-o', 'imported.noisy'));
      rows.unshift(load("noisy, Moses' system", 'imported.noisy'));
      rows.push({ name: 'moses2', cost: quickest(() => moses.translate(word)) });
    }
    bench.compare('Starting, loading and translating one word', rows);
  },

  'translation/small'(bench) {
    for (const pairs of [2000, 5000])
      againstMoses(new Task(bench, 'de', 'en', { pairs }), `${pairs} pairs`);
  },

  'translation/directions'(bench) {
    const directions = ['fr-en', 'en-de', 'en-fr', 'de-en-raw'].map((name) => {
      const [source, target] = name.split('-');
      const task = new Task(bench, source, target, { raw: name.endsWith('raw') });
      return task.ours(name, '--dev', ...task.dev);
    });
    report(bench, 'Tuned', directions);
  },

  'translation/additions'(bench) {
    const variants = [
      [],
      ...['extra-scores', 'word-guessing', 'class-lm', 'gap-orientation'].map((name) => [
        '--without',
        name,
      ]),
      ['--smoothing', 'none'],
      ['--distortion-limit', '6'],
      [...AS_MOSES, '--distortion-limit', '6', '--max-singleton-length', '0'],
    ];
    const task = new Task(bench, 'de', 'en');
    const rows = variants.map((options) => {
      const costs = [task.train('--dev', ...task.dev, ...options), task.translate('val')];
      const seconds = costs.map(({ cpuSeconds }) => cpuSeconds.toFixed(1));
      return [options.join(' ') || 'defaults', task.bleu('val'), ...seconds];
    });
    const header = ['', 'BLEU', 'Training CPU s', 'Translating CPU s'];
    bench.table('de-en, tuned and measured on val', header, rows);
  },

  'translation/threads'(bench) {
    for (const [folder, source] of [
      ['multi30k', 'de'],
      ['hansards', 'fr'],
    ]) {
      const files = [source, 'en'].map((language) => bench.data(folder, `train.${language}`));
      const training = bench.noisy('mt', 'train', ...files, '-o', SYSTEM, '--tokenized');
      const rows = ['2', '1'].map((threads) => ({
        name: `--threads ${threads}`,
        cost: bench.run([...training, '--threads', threads]),
      }));
      bench.compare(`Training on ${folder}, untuned`, rows);
    }
  },

  'translation/export'(bench) {
    const task = new Task(bench, 'de', 'en');
    task.train('--without', 'word-guessing');
    const cost = bench.run(bench.noisy('mt', 'export', SYSTEM, '-o', '.'));
    bench.compare('Exporting the untuned de-en system', [{ name: 'noisy', cost }]);
    if (!bench.has('moses2')) return;
    const input = task.file('test2016', 'de');
    const search = ['-search-algorithm', '1', '-cube-pruning-pop-limit', '1000'];
    bench.run({
      command: ['moses2', '-f', 'moses.ini', ...search, '-n-best-list', 'nbest', '1'],
      stdin: input,
    });
    const theirs = bench
      .lines('nbest')
      .map((line) => line.split('|||').map((field) => field.trim()));
    mt(bench, 'translate', SYSTEM, input, '--json', '--beam', '1000');
    const ours = bench
      .lines('output')
      .map((line) => JSON.parse(line) as { text: string; score: number });
    const same = ours.map(({ text }, at) => text === theirs[at][1]);
    const leads = ours.map(({ score }, at) => score - Number(theirs[at][3]));
    const figures = [
      same.filter(Boolean).length,
      leads.filter((lead, at) => same[at] && Math.abs(lead) <= 0.001).length,
      leads.filter((lead) => lead > 0.001).length,
      leads.filter((lead) => lead < -0.001).length,
    ];
    const header = ['Same words', 'And the same total', 'Ours higher', "moses2's higher"];
    bench.table(`moses2 on the export, ${ours.length} sentences`, header, [figures.map(String)]);
  },

  'translation/hansards-full'(bench) {
    const files = (folder: string, part: string): string[] =>
      ['fr', 'en'].map((language) => bench.data(folder, `${part}.${language}`));
    const training = mt(
      bench,
      'train',
      ...files('hansards-full', 'train'),
      '-o',
      SYSTEM,
      '--tokenized',
      '--memory',
      '8G',
    );
    const [source, reference] = files('hansards', 'test');
    const translating = mt(bench, 'translate', SYSTEM, source);
    const [output, references] = ['output', reference].map((file) => bench.lines(file));
    const quality = `BLEU ${corpusScore(bleu({ tokenize: 'none' }), output, references).toFixed(2)}`;
    bench.compare('All of Hansards, untuned', [
      { name: 'training', cost: training },
      { name: 'translating test', quality, cost: translating },
    ]);
  },
};
