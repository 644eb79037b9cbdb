import { fromLines } from '@noisy-channel/corpus';
import { compactLanguageModel, expandLanguageModel } from '../compact/compact.js';
import { LanguageModel } from '../model/language-model.js';
import { probability, stateOf, tokensOf, train, wordsOf, zipfText } from '../testing/texts.js';
import { Predictor } from './predict.js';
import { Sampler } from './sample.js';
import { perplexity, scoreText } from './score-text.js';
import { scoreSentence } from './score-words.js';

const TEXT = zipfText(3000, 500);
const TEST = zipfText(200, 600, 2);

describe.each(['fast', 'compact'])('a %s model', (form) => {
  let model: LanguageModel;
  beforeAll(async () => {
    const trained = await train(TEXT, { order: 4, prune: [0, 0, 1] });
    model = LanguageModel.fromPart(
      (form === 'fast' ? trained : compactLanguageModel(trained)).toPart(),
    );
  });

  test('has as its state the longest context with n-grams, which shortens to its last words', () => {
    for (const [context] of tokensOf(TEXT.slice(0, 50))) {
      const state = stateOf(model, context);
      const length = model.contextLength(state);
      expect(model.ngramCount(state)).toBeGreaterThan(0);
      expect(stateOf(model, context.slice(context.length - length))).toBe(state);
      for (let kept = 0; kept <= Math.min(4, context.length); kept++) {
        expect(model.shorten(state, kept)).toBe(
          stateOf(model, context.slice(context.length - kept)),
        );
      }
    }
  });

  test('walks the n-grams that it scores by', () => {
    const counts = [0, 0, 0, 0];
    let wrong = 0;
    for (let state = model.stateCount - 1; state >= 0; state--) {
      model.forEachNgram(state, (word, logProbability, next) => {
        if (model.score(state, word) !== logProbability || model.nextState !== next) wrong++;
        counts[model.matchedLength - 1]++;
      });
    }
    expect([wrong, counts]).toEqual([0, model.ngramCounts]);
  });

  test('scores a text as it scores each line', async () => {
    const lines = [
      ...TEST,
      '',
      '<s> w1 </s>',
      'w1 <s> </s> __proto__ \u0001',
      TEXT.slice(0, 300).join('\t'),
    ];
    const scores: number[] = [];
    for await (const { logProbabilities } of scoreText(model, fromLines(lines)))
      scores.push(...logProbabilities);
    expect(scores).toEqual(lines.map((line) => scoreSentence(model, line)));
  });

  test('predicts the words that scoring all of them finds', () => {
    const predictor = new Predictor(model);
    for (const [context] of tokensOf(TEXT.slice(0, 5))) {
      const all = wordsOf(model).map((word) => probability(model, context, word));
      const best = predictor.predict(context.join(' '), 20);
      expect(best.map(({ word }) => probability(model, context, word))).toEqual(
        all.sort((a, b) => b - a).slice(0, 20),
      );
      expect(10 ** best[19].logProbability).toBeCloseTo(all[19], 10);
    }
  });
});

test('perplexity counts </s> and leaves unknown words out of its second figure', async () => {
  const model = await train(['a a b'], { order: 1, smoothing: 'laplace' });
  const [a, end, unknown] = [3 / 8, 2 / 8, 1 / 8];
  expect(await perplexity(model, fromLines(['a z']))).toEqual({
    perplexity: expect.closeTo((a * end * unknown) ** (-1 / 3), 5),
    perplexityWithoutOov: expect.closeTo((a * end) ** (-1 / 2), 5),
    tokens: 3,
    oov: 1,
  });
});

test('a compact model is within 1% in perplexity, and expands to the same scores', async () => {
  const model = await train(TEXT);
  const compact = compactLanguageModel(model);
  const [exact, small, expanded] = await Promise.all(
    [model, compact, expandLanguageModel(compact)].map((form) => perplexity(form, fromLines(TEST))),
  );
  expect(Math.abs(small.perplexity / exact.perplexity - 1)).toBeLessThan(0.01);
  expect(expanded).toEqual(small);
});

test('samples follow the distribution and the seed', async () => {
  const model = await train(['a b c', 'a b d', 'b a', 'c e f a b c', 'e'], { order: 3 });
  const sampler = new Sampler(model, 7);
  const drawn = Array.from(
    { length: 20_000 },
    () => sampler.sample({ start: 'a b', maxLength: 1 }) || '</s>',
  );
  for (const word of wordsOf(model)) {
    const share = drawn.filter((other) => other === word).length / drawn.length;
    expect(Math.abs(share - probability(model, ['<s>', 'a', 'b'], word))).toBeLessThan(0.01);
  }
  const sentences = (seed: number) =>
    Array<Sampler>(9)
      .fill(new Sampler(model, seed))
      .map((one) => one.sample());
  expect(sentences(3)).toEqual(sentences(3));
  expect(sentences(3)).not.toEqual(sentences(4));
});

test('a character model predicts after a space', async () => {
  const predictor = new Predictor(await train(['ab cd', 'ab cd'], { characters: true }));
  expect(['a', 'ab', 'ab '].map((start) => predictor.predict(start, 1)[0].word)).toEqual([
    'b',
    '<space>',
    'c',
  ]);
});
