import { bleu, corpusScore, pairedBootstrap, sentenceStatistics } from '@noisy-channel/metrics';
import { loadOrderModel, saveOrderModel, tuneOrderModel } from '@noisy-channel/order';
import type { Bench, Suite } from '../bench.js';
import type { Cost } from '../measure.js';

const BLEU = bleu({ tokenize: 'none' });
/** The n-gram is timed on so many copies of the test set, or starting Node would be most of it. */
const COPIES = 20;
const BEAMS = ['64', '32'];

interface DataSet {
  folder: string;
  train: string;
  dev: string;
  test: string;
  bags: string;
  hasSyntax: boolean;
}

const MULTI30K: DataSet = {
  folder: 'multi30k',
  train: 'train.en',
  dev: 'val.en',
  test: 'test2016.en',
  bags: 'test2016.en.bags',
  hasSyntax: false,
};
const EWT: DataSet = {
  folder: 'ewt',
  train: 'train.conllu',
  dev: 'dev.txt',
  test: 'test.txt',
  bags: 'test.bags',
  hasSyntax: true,
};

/** Each row of the table of methods, as the starts of the names of its components. */
const METHODS = [
  ['discriminative'],
  ['classes-exchange'],
  ['classes-pos'],
  ['classes-tree-kernel'],
  ['classes-exchange', 'classes-tree-kernel'],
  ['supertags'],
];

/** The BLEU of an output, and its gain over a baseline with the 95% interval and the p-value. */
function compare(references: string[], output: string[], baseline: string[]): string[] {
  const [ours, theirs] = [output, baseline].map((lines) =>
    sentenceStatistics(BLEU, lines, [references]),
  );
  const { system, difference, pValue } = pairedBootstrap(BLEU, ours, theirs);
  const [gain, low, high] = [difference.score, ...difference.interval].map((x) => x.toFixed(2));
  return [system.score.toFixed(2), `${gain} (${low} to ${high})`, pValue.toFixed(3)];
}

function noisy(bench: Bench, ...args: string[]): Cost {
  return bench.run(bench.noisy(...args, '--threads', String(bench.threads)));
}

class Task {
  constructor(
    private readonly bench: Bench,
    private readonly set: DataSet,
  ) {}

  file(part: 'train' | 'dev' | 'test' | 'bags'): string {
    return this.bench.data(this.set.folder, this.set[part]);
  }

  train(model: string, ...options: string[]): Cost {
    const files = [this.file('train'), '--dev', this.file('dev'), '-o', model];
    return noisy(this.bench, 'order', 'train', ...files, '--lowercase', ...options);
  }

  order(model: string): string[] {
    noisy(this.bench, 'order', 'run', model, this.file('bags'));
    return this.bench.lines();
  }

  compare(output: string[], baseline: string[]): string[] {
    return compare(this.bench.lines(this.file('test')), output, baseline);
  }

  /** Orders with some components of trained models, weighted afresh, as `--method` would. */
  async orderWith(names: readonly string[], models: readonly string[]): Promise<string[]> {
    const loaded = await Promise.all(models.map((name) => loadOrderModel(this.bench.path(name))));
    const components = loaded
      .flatMap((model) => model.components)
      .filter(({ name }) => names.some((start) => name.startsWith(start)));
    const dev = this.bench.lines(this.file('dev')).map((line) => line.split(' '));
    const model = await tuneOrderModel({ ...loaded[0], components }, dev);
    await saveOrderModel(this.bench.path('chosen'), { model, options: {}, inputs: {} });
    return this.order('chosen');
  }

  /** Trains a model and orders copies of the test set with it: a row of costs for each beam. */
  time(method: string, copies: number): string[][] {
    const { bench } = this;
    const training = this.train(method, '--method', method);
    const references = bench.lines(this.file('test'));
    bench.write('copies', bench.read(this.file('bags')).repeat(copies));
    return BEAMS.map((beam) => {
      const ordering = noisy(bench, 'order', 'run', method, 'copies', '--beam', beam);
      const output = bench.lines();
      const rate = output.length / ordering.cpuSeconds;
      const figures = [
        training.cpuSeconds,
        training.peakBytes / 1e6,
        rate,
        ordering.peakBytes / 1e6,
      ];
      const score = corpusScore(BLEU, output.slice(0, references.length), references);
      return [method, beam, score.toFixed(2), ...figures.map((figure) => figure.toFixed(0))];
    });
  }
}

async function measureMethods(bench: Bench, set: DataSet): Promise<void> {
  const task = new Task(bench, set);
  bench.table(
    `${set.folder}: costs`,
    ['', 'Beam', 'BLEU', 'Training CPU s', 'Peak MB', 'Sentences per CPU s', 'Peak MB'],
    [...task.time('ngram', COPIES), ...task.time('combined', 1)],
  );
  const models = set.hasSyntax ? ['combined', 'pos'] : ['combined'];
  if (set.hasSyntax) task.train('pos', '--method', 'classes', '--classes', 'pos');
  const ngram = task.order('ngram');
  const rows = [['ngram', task.compare(ngram, ngram)[0], '', '', '', '', '']];
  const added = new Map<string, string[]>();
  for (const names of set.hasSyntax ? METHODS : METHODS.slice(0, 2)) {
    const outputs = [
      await task.orderWith(names, models),
      await task.orderWith([...names, 'ngram'], models),
    ];
    added.set(names.join(), outputs[1]);
    rows.push([names.join(', '), ...outputs.flatMap((output) => task.compare(output, ngram))]);
  }
  rows.push(['combined', '', '', '', ...task.compare(task.order('combined'), ngram)]);
  const gain = ['Gain over ngram', 'p'];
  bench.table(`${set.folder}: test BLEU`, ['', 'Alone', ...gain, 'With ngram', ...gain], rows);

  const [kernel, pos] = [added.get('classes-tree-kernel'), added.get('classes-pos')];
  if (!kernel || !pos) return;
  const title = 'Tree-kernel against part-of-speech classes, each with the n-gram';
  bench.table(title, ['BLEU', 'Gain', 'p'], [task.compare(kernel, pos)]);
}

export const ordering: Suite = {
  'ordering/multi30k': (bench) => measureMethods(bench, MULTI30K),
  'ordering/ewt': (bench) => measureMethods(bench, EWT),

  'ordering/through-the-beam'(bench) {
    const task = new Task(bench, EWT);
    const [local, through] = ['0', '1'].map((epochs) => {
      task.train('model', '--method', 'discriminative', '--beam-epochs', epochs);
      return task.order('model');
    });
    const title = 'ewt: the discriminative model alone, after an epoch through the beam';
    bench.table(title, ['BLEU', 'Gain', 'p'], [task.compare(through, local)]);
  },

  'ordering/translation'(bench) {
    const pair = (part: string): string[] =>
      ['de', 'en'].map((language) => bench.data('multi30k', `${part}.${language}`));
    new Task(bench, MULTI30K).train('order', '--method', 'classes,discriminative');
    const files = [...pair('train'), '--dev', ...pair('val'), '-o', 'system', '--tokenized'];
    const baselines = new Map<string, string[]>();
    const rows = [[], ['--order-model', 'order']].flatMap((options) => {
      const training = noisy(bench, 'mt', 'train', ...files, '--rounds', '2', ...options);
      return ['val', 'test2016'].map((part) => {
        const [source, target] = pair(part);
        const costs = [training, noisy(bench, 'mt', 'translate', 'system', source)];
        const output = bench.lines();
        const baseline = baselines.get(part) ?? output;
        baselines.set(part, baseline);
        const quality = compare(bench.lines(target), output, baseline);
        const times = costs.map(({ cpuSeconds }) => cpuSeconds.toFixed(1));
        return [options.at(0) ?? 'defaults', part, ...quality, ...times];
      });
    });
    const header = ['', 'Text', 'BLEU', 'Gain', 'p', 'Training CPU s', 'Translating CPU s'];
    bench.table('de-en, tuned on val', header, rows);
  },
};
