import { fromLines } from '@noisy-channel/corpus';
import { Orderer } from './orderer.js';
import { toConllu, toLine, toySentences } from './testing/grammar.js';
import type { OrderTrainingOptions } from './train-options.js';
import { trainOrderModel } from './train.js';
import { fitWeights } from './tune.js';

const sentences = toySentences(300);
const treebank = fromLines(toConllu(sentences));
const text = fromLines(sentences.map(toLine), 'plain.txt');
const train = async (options: OrderTrainingOptions, input = treebank) =>
  new Orderer((await trainOrderModel(input, options)).model);

test.each<OrderTrainingOptions>([
  { methods: ['ngram'] },
  { methods: ['discriminative'], epochs: 6 },
  { methods: ['discriminative'], epochs: 4, beamEpochs: 1 },
  { methods: ['classes'], classes: ['exchange'] },
  { methods: ['classes'], classes: ['tree-kernel'] },
  { methods: ['classes'], classes: ['pos'] },
  { methods: ['supertags'] },
  { methods: ['supertags'], ccg: 'cat' },
])('%j learns the grammar, and places unseen words by their spelling', async (options) => {
  const orderer = await train(options);
  const [{ words }] = orderer.order('. blorpizes blorption cat old the the'.split(' '));
  expect(words.join(' ')).toMatch(
    /^the( old)? (cat|blorption) blorpizes the( old)? (cat|blorption) \.$/,
  );
});

test('places unseen words by their tags, when they have any', async () => {
  const orderer = await train({ methods: ['classes', 'supertags'], classes: ['tree-kernel'] });
  const order = (first: string, second: string) =>
    orderer.order([
      ['the', 'cat'],
      'a',
      '.',
      { word: 'x1', tag: first },
      { word: 'x2', tag: second },
    ])[0];
  expect(order('VERB', 'NOUN').words.join(' ')).toMatch(/^(the cat x1 a x2|a x2 x1 the cat) \.$/);
  expect(order('noun', 'verb').words.join(' ')).toMatch(/^(the cat x2 a x1|a x1 x2 the cat) \.$/);
});

test('chooses supertags whose arguments fit', async () => {
  const orderer = await train({ methods: ['supertags'] });
  expect(orderer.score('the cat sees a cat in the cat .'.split(' ')).supertags?.join(' ')).toBe(
    'DET:det> NOUN:nsubj>\\det VERB:root\\nsubj/obj DET:det> NOUN:obj<\\det ' +
      'ADP:case> DET:det> NOUN:mod<\\det\\case PUNCT:mod<',
  );
});

test('combined uses all that the input allows, and holds out text to weigh it', async () => {
  const warnings: string[] = [];
  const namesFor = async (input: typeof text) => {
    const { model } = await trainOrderModel(input, {
      epochs: 1,
      onWarning: (message) => warnings.push(message),
    });
    return model.components.map(({ name }) => name.replace(/-\d+$/, ''));
  };
  const plain = ['classes-exchange', 'ngram', 'discriminative'];
  expect(new Set(await namesFor(text))).toEqual(new Set(plain));
  expect(new Set(await namesFor(treebank))).toEqual(
    new Set([...plain, 'classes-tree-kernel', 'supertags']),
  );
  expect(warnings).toEqual(Array(2).fill(expect.stringMatching(/too short/)));

  const long = fromLines(toySentences(2500).map(toLine));
  const { model } = await trainOrderModel(long, {
    methods: ['ngram', 'classes'],
    onWarning: (message) => warnings.push(message),
  });
  expect(warnings).toHaveLength(2);
  expect(model.components.reduce((sum, { weights }) => sum + weights[0], 0)).toBeCloseTo(1);
});

test('tuning moves weight to the feature that prefers the right order', () => {
  const pool = {
    right: { features: [-2, -1], matches: [3, 2, 1] },
    wrong: { features: [-1, -2], matches: [1, 0, 0] },
  };
  const [misleading, helpful] = fitWeights([pool], [0.8, 0.2]);
  expect(helpful).toBeGreaterThan(0.9);
  expect(misleading).toBeGreaterThan(0);
});

test.each<[OrderTrainingOptions, typeof text, RegExp]>([
  [{ methods: ['supertags'] }, text, /plain.txt has no syntax/],
  [{ classes: ['tree-kernel'] }, text, /tree-kernel classes come from a treebank/],
  [{ ccg: 'xpos' }, text, /not CoNLL-U/],
  [{ ccg: 'xpos' }, treebank, /line 1: there is no CCG category in XPOS/],
  [
    { ccg: 'Cat' },
    fromLines(['1\ta\t_\t_\t_\t_\t_\t_\t_\tCat=(S/NP']),
    /line 1: "\(S\/NP" is not a CCG/,
  ],
  [{ methods: [] }, text, /methods must be one or more/],
  [{ methods: ['ngram'], epochs: 2 }, text, /only the discriminative method/],
  [{}, fromLines(['', ' ']), /is empty/],
  [{ dev: fromLines([], 'dev.txt') }, text, /dev.txt is empty/],
])('refuses %j', async (options, input, message) => {
  await expect(trainOrderModel(input, options)).rejects.toThrow(message);
});

test('a text of one word is enough', async () => {
  const orderer = await train({}, fromLines(['hello']));
  expect(orderer.order(['b', 'hello', 'a'])[0].words.toSorted()).toEqual(['a', 'b', 'hello']);
});
