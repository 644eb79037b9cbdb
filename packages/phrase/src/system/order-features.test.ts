import { fromLines } from '@noisy-channel/corpus';
import { Orderer, orderModelToPart, trainOrderModel, type OrderModel } from '@noisy-channel/order';
import { Translator } from '../search/translator.js';
import { tuneSystem } from '../tuning/tune.js';
import { wordSystem } from './testing/word-system.js';

let model: OrderModel;
const system = (weights?: number[]) =>
  wordSystem(
    [
      ['le', 'the'],
      ['chat', 'cat'],
      ['noir', 'black'],
      ['chat noir', 'cat black'],
      ['chat noir', 'black cat', [-1.1, -1.1]],
      ['dort', 'sleeps'],
      ['dort', 'dreams', [-2.5, -2.5]],
    ],
    { orderModel: orderModelToPart(model), weights: weights && { WordOrder0: weights } },
  );
const source = 'le chat noir dort'.split(' ');
const target = 'the black cat sleeps'.split(' ');

beforeAll(async () => {
  const lines = ['the black cat sleeps', 'the cat sleeps', 'the black dog sleeps', 'the dog eats'];
  const text = fromLines(Array.from({ length: 100 }, () => lines).flat());
  ({ model } = await trainOrderModel(text, { methods: ['classes', 'discriminative'] }));
});

test.each(['beam', 'astar'] as const)("%s adds an ordering model's weighted scores", (search) => {
  const weights = [0.5, 0.25, 1, 2];
  const plain = new Translator(system()).translate(source, { nbest: 48, beam: Infinity });
  expect(plain[0].words.join(' ')).toBe('the cat black sleeps');

  const found = new Translator(system(weights)).translate(source, {
    search,
    nbest: 3,
    beam: Infinity,
  });
  expect(found).toHaveLength(3);
  expect(found[0].words).toEqual(target);
  for (const { words, score, features, optimal } of found) {
    const values = Object.values(new Orderer(model).score(words).features);
    const before = plain.find((other) => other.words.join() === words.join())?.score ?? NaN;
    expect(features.WordOrder0).toEqual(values);
    expect(score).toBeCloseTo(values.reduce((sum, value, at) => sum + value * weights[at], before));
    expect(optimal).toBe(false);
  }
});

test('tuning finds weights for them', async () => {
  const dev = Array.from({ length: 10 }, () => ({ source, target }));
  const { system: tuned, bleuAfter } = await tuneSystem(system(), dev, { rounds: 1 });
  expect(bleuAfter).toBeCloseTo(100);
  const weights = tuned.info.features.find(({ name }) => name === 'WordOrder0')?.weights ?? [];
  expect(Math.max(...weights)).toBeGreaterThan(0);
});

test('a translation may be empty, or longer than a bag', () => {
  const translator = new Translator(system([1, 1, 1, 1]));
  expect(translator.translate([])[0].words).toEqual([]);
  const long = Array.from({ length: 1001 }, () => 'chat');
  expect(translator.translate(long, { beam: 1 })[0].words).toHaveLength(1001);
});
