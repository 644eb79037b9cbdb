import { onDemand, Random, Runner } from '@noisy-channel/core';
import { extendAligner } from './extend.js';
import { RECIPES, repeat, type Recipe } from './model/recipes.js';
import { trainingJob } from './jobs/training-job.js';
import { TableBuilder } from './model/count-table.js';
import { estimate } from './model/parameters.js';
import { Session } from './session.js';
import { cipher, corpusOf } from './testing/corpora.js';
import { startAligner } from './train.js';

/** Maximum likelihood: no smoothing and no pruning. */
const PLAIN: Recipe = { ...RECIPES.hmm, smoothing: [0], jumpSmoothing: 0, pruning: 0 };

const { source, target } = cipher(60, 2, 12, 12);

test.each([
  ['ibm1', 'forward'],
  ['diagonal', 'backward'],
  ['hmm', 'forward'],
  ['hmm', 'backward'],
] as const)('plain EM never lowers the likelihood: %s, %s', async (stage, direction) => {
  const corpus = await corpusOf(source, target);
  const start = await startAligner(corpus, PLAIN, { direction });
  const history = await new Session(start, corpus, {}, true).train(repeat(stage, 25), 0);
  history.slice(1).forEach((value, pass) => expect(value).toBeGreaterThan(history[pass] - 1e-3));
  expect(history[24]).toBeGreaterThan(history[0] + 50);
});

test('Model 1 reaches the same likelihood from any start', async () => {
  const corpus = await corpusOf(source, target);
  const start = await startAligner(corpus, PLAIN, { direction: 'forward' });
  const { setting, counts } = extendAligner(start, [corpus.source, corpus.target]);
  const [rows, columns] = setting.forms.map(({ frequency }) => frequency.length);
  const shard = onDemand(() => ({
    firstPair: 0,
    source: corpus.source.slice(0, source.length),
    target: corpus.target.slice(0, source.length),
    syntax: [undefined, undefined] as const,
  }));
  const histories = [];
  for (const seed of [1, 2, 3]) {
    const random = new Random(seed);
    const links = new TableBuilder(rows, columns);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) links.add(column, 0.01 + random.next() ** 4);
      links.endRow();
    }
    const { parameters } = await new Runner().run(trainingJob, [shard], {
      model: estimate(setting, { ...counts, links: links.take() }),
      prior: counts,
      stages: repeat('ibm1', 200),
      softPasses: 0,
      bounds: [0, rows],
      logLikelihoods: [],
    });
    histories.push(parameters.logLikelihoods);
  }
  for (const history of histories.slice(1)) {
    expect(Math.abs(history[0] - histories[0][0])).toBeGreaterThan(1);
    expect(history[199]).toBeCloseTo(histories[0][199], 1);
  }
});
