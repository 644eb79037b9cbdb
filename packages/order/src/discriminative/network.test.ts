import { Random } from '@noisy-channel/core';
import { toSentences, Vocabulary } from '@noisy-channel/corpus';
import { makePart } from '@noisy-channel/schema';
import { DiscriminativeInfo } from '@noisy-channel/schema/order/v1/order';
import { Orderer } from '../orderer.js';
import { Descent } from './descent.js';
import { LAYER_NAMES, networkAt, type LayerName } from './network.js';

const SIZES = { embeddingSize: 8, stateSize: 16, contextSize: 24 };
const WORDS = ['a', 'b', 'c', 'd'];
const features = new Vocabulary([
  'boundary',
  'unseen',
  'shape x',
  ...WORDS.map((word) => `word ${word}`),
]);
const featuresOf = (word: number) => (word < 0 ? [0] : [3 + word, 2]);
const network = networkAt(0, SIZES);
const random = new Random(7);
const weights = Float32Array.from(
  { length: network.size + 8 * features.size },
  () => random.next() - 0.5,
);

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const add = (vectors: number[][]) =>
  vectors[0].map((_, at) => sum(vectors.map((vector) => vector[at])));
const sigmoid = (value: number) => 1 / (1 + Math.exp(-value));

/** Both contests' log probabilities, written straight from the model's definition. */
function naiveScores(all: ArrayLike<number>, sentence: number[]): number[] {
  const apply = (name: LayerName, input: number[]) => {
    const { address, columns } = network[name].weights;
    return Array.from({ length: columns }, (_, column) =>
      sum([...input, 1].map((value, row) => value * all[address / 4 + row * columns + column])),
    );
  };
  const embed = (word: number) =>
    add(
      featuresOf(word).map((row) =>
        Array.from({ length: 8 }, (_, at) => all[network.size + 8 * row + at]),
      ),
    );
  const contest = (query: number[], key: LayerName, rivals: number[], answer: number) => {
    const share = (word: number) =>
      Math.exp(sum(apply(key, embed(word)).map((value, at) => value * query[at])));
    return Math.log(
      sum(rivals.filter((word) => word === answer).map(share)) / sum(rivals.map(share)),
    );
  };
  const scores = [0, 0];
  let state: number[] = Array(16).fill(0);
  [-1, ...sentence].forEach((word, position) => {
    const [own, fed] = [apply('input', embed(word)), apply('recurrent', state)];
    state = state.map((old, at) => {
      const proposal = Math.tanh(own[32 + at] + sigmoid(own[at] + fed[at]) * fed[32 + at]);
      return old + sigmoid(own[16 + at] + fed[16 + at]) * (proposal - old);
    });
    const rest = sentence.slice(position);
    scores[0] += contest(state, 'sentenceKey', [-1, ...sentence], rest[0] ?? -1);
    if (rest.length === 0) return;
    const parts = rest.map((other) =>
      apply('rest', embed(other)).map((value) => value / Math.sqrt(rest.length)),
    );
    const context = add([apply('context', state), ...parts]).map((value) => Math.max(value, 0));
    scores[1] += contest(context, 'restKey', rest, rest[0]);
  });
  return scores;
}

const EXAMPLES = [
  { words: [1, 0], weight: 1 },
  { words: [0, 1, 2, 0, 3], weight: 1.5 },
  { words: [2, 2, 1], weight: -0.5 },
  { words: [3], weight: 1 },
  { words: [3, 1, 0], weight: 1 },
];

test('the search scores orders as the definition does', () => {
  const part = makePart(DiscriminativeInfo, SIZES, { weights }, { features: features.toPart() });
  const orderer = new Orderer({
    lowercase: false,
    components: [{ name: 'net', weights: [1, 1], part }],
  });
  for (const { words } of EXAMPLES) {
    const scores = Object.values(orderer.score(words.map((word) => WORDS[word])).features);
    expect(scores).toEqual(naiveScores(weights, words).map((score) => expect.closeTo(score, 3)));
  }
});

test('back-propagation agrees with finite differences of the definition', () => {
  const objective = (all: ArrayLike<number>) =>
    sum(EXAMPLES.map(({ words, weight }) => weight * sum(naiveScores(all, words))));
  const featureLists = toSentences(WORDS.flatMap((_, word) => [featuresOf(word), []]));
  const setting = { sizes: SIZES, featureLists, unseenRates: new Float32Array(4), dropoutRate: 0 };
  const descent = new Descent(setting, weights, random);
  const base = objective(weights);
  expect(descent.learn(EXAMPLES)).toBeCloseTo(base, 2);

  const stretches = LAYER_NAMES.flatMap((name) => [network[name].weights, network[name].biases]);
  for (const { address, size } of [
    ...stretches,
    { address: 4 * network.size, size: 8 * features.size },
  ]) {
    for (let trial = 0; trial < 5; trial++) {
      const at = address / 4 + random.below(size);
      const nudged = Float64Array.from(weights);
      nudged[at] += 1e-6;
      expect(descent.slopes.values[at]).toBeCloseTo((objective(nudged) - base) / 1e-6, 2);
    }
  }
});
