import { Random } from '@noisy-channel/core';
import { fromLines } from '@noisy-channel/corpus';
import { trainLanguageModel, type LanguageModel } from '@noisy-channel/lm';
import fc from 'fast-check';
import { MAX_BAG_WORDS } from './bag.js';
import { fromLanguageModel } from './order-model.js';
import { Orderer } from './orderer.js';
import { parseBag } from './parse-bag.js';
import { SEARCHES } from './search/options.js';
import { toConllu, toLine, toySentences, WORDS } from './testing/grammar.js';
import { trainOrderModel } from './train.js';

let languageModel: LanguageModel;
let ngram: Orderer;
let combined: Orderer;

beforeAll(async () => {
  const sentences = toySentences(200);
  languageModel = await trainLanguageModel(fromLines(sentences.map(toLine)), { order: 4 });
  ngram = new Orderer(fromLanguageModel(languageModel));
  const options = { epochs: 2, lowercase: true };
  combined = new Orderer((await trainOrderModel(fromLines(toConllu(sentences)), options)).model);
});

const word = fc.constantFrom(...Object.values(WORDS).flat(), '.', 'The', 'unseen', '<s>', '</s>');
const item = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(word) },
  { weight: 1, arbitrary: fc.array(word, { minLength: 2, maxLength: 3 }) },
);

function* permutations<T>(items: T[]): Generator<T[]> {
  if (items.length === 0) yield [];
  for (const [at, first] of items.entries()) {
    for (const rest of permutations(items.toSpliced(at, 1))) yield [first, ...rest];
  }
}

/** The scores of all the distinct orders, best first. */
function bruteForce(items: string[][], score: (words: string[]) => number): number[] {
  const texts = new Set(Array.from(permutations(items), (order) => order.flat().join(' ')));
  return [...texts].map((text) => score(text ? text.split(' ') : [])).sort((a, b) => b - a);
}

function logProbability(words: string[]): number {
  let [total, state] = [0, languageModel.beginState];
  for (const id of [
    ...words.map((text) => languageModel.idOf(text)),
    languageModel.endOfSentence,
  ]) {
    total += languageModel.score(state, id);
    state = languageModel.nextState;
  }
  return Math.LN10 * total;
}

function expectBest(orderer: Orderer, items: string[][], nbest: number, truth: number[]) {
  const found = orderer.order(items, { search: 'astar', beam: 1, nbest });
  expect(found.map(({ score }) => score)).toEqual(
    truth.slice(0, nbest).map((score) => expect.closeTo(score, 4)),
  );
  expect(found.every(({ optimal }) => optimal)).toBe(true);
}

test('A* under an n-gram equals brute force on bags of up to 8 items', () => {
  const check = (items: string[][], nbest: number) =>
    expectBest(ngram, items, nbest, bruteForce(items, logProbability));
  fc.assert(fc.property(fc.array(item, { maxLength: 6 }), fc.integer({ min: 1, max: 4 }), check), {
    numRuns: 60,
  });
  const eight = fc.array(fc.tuple(word), { minLength: 8, maxLength: 8 });
  fc.assert(fc.property(eight, fc.constant(1), check), { numRuns: 3 });
});

test('A* under every model together equals brute force', () => {
  fc.assert(
    fc.property(
      fc.array(item, { maxLength: 5 }),
      fc.integer({ min: 1, max: 3 }),
      (items, nbest) => {
        expectBest(
          combined,
          items,
          nbest,
          bruteForce(items, (words) => combined.score(words).score),
        );
      },
    ),
    { numRuns: 20 },
  );
});

test('A* proves an order of 8 words under every model together', () => {
  const words = 'in near the a sees finds . unseen'.split(' ');
  const [exact] = combined.order(words, { search: 'astar', beam: 1 });
  expect(exact.optimal).toBe(true);
  expect(exact.score).toBeGreaterThanOrEqual(combined.order(words, { beam: 500 })[0].score - 1e-6);
});

test('a beam that drops nothing lists the best orders', () => {
  fc.assert(
    fc.property(fc.array(item, { maxLength: 5 }), (items) => {
      const scores = ngram.order(items, { beam: 2000, nbest: 5 }).map(({ score }) => score);
      expect(scores).toEqual(
        bruteForce(items, logProbability)
          .slice(0, 5)
          .map((score) => expect.closeTo(score, 4)),
      );
    }),
    { numRuns: 50 },
  );
});

test.each(SEARCHES)('%s gives permutations, whatever the order of the bag', (search) => {
  const bags = fc.array(item, { maxLength: search === 'astar' ? 5 : 12 });
  fc.assert(
    fc.property(bags, fc.integer({ min: 1, max: 6 }), fc.boolean(), (items, beam, isPlain) => {
      const orderer = isPlain ? ngram : combined;
      const found = orderer.order(items, { search, beam, nbest: 3 });
      const shuffled = [...items];
      new Random(beam).shuffle(shuffled);
      expect(orderer.order(shuffled, { search, beam, nbest: 3 })).toEqual(found);
      expect(new Set(found.map(({ words }) => words.join(' '))).size).toBe(found.length);
      expect(found.length).toBeGreaterThan(0);
      for (const { words, score } of found) {
        expect(words.toSorted()).toEqual(items.flat().sort());
        for (const phrase of items)
          expect(` ${words.join(' ')} `).toContain(` ${phrase.join(' ')} `);
        expect(score).toBeCloseTo(orderer.score(words).score, 4);
      }
    }),
    { numRuns: 30 },
  );
});

test.each(SEARCHES)('%s orders a bag of 200 words, and answers when it is stopped', (search) => {
  const words = toySentences(40, 2)
    .flatMap((sentence) => sentence.map(({ form }) => form))
    .slice(0, 200);
  const [found] = combined.order(words, { search, beam: 8 });
  expect(found.words.toSorted()).toEqual(words.toSorted());
  expect(found.optimal).toBe(false);
  const few = words.slice(0, 20);
  const [hurried] = combined.order(few, { search, shouldStop: () => true });
  expect(hurried.words.toSorted()).toEqual(few.toSorted());
});

test('refuses bad options and bags past the limits', () => {
  expect(() => ngram.order(['a'], { beam: 0 })).toThrow(/beam must be a whole number/);
  expect(() => ngram.order(['a'], { search: 'best' as 'beam' })).toThrow(/search must be one of/);
  expect(() => ngram.order(Array(MAX_BAG_WORDS + 1).fill('a'))).toThrow(
    /1000 words, but this has 1001/,
  );
  expect(() => ngram.order(Array(100).fill('a'), { beam: 10_000 })).toThrow(/allows a beam of/);
});

test('reads phrases and tags only when asked to', () => {
  const [a, b] = [{ word: 'a' }, { word: 'b' }];
  expect(parseBag('[[ a/B')).toEqual([{ word: '[[' }, { word: 'a/B' }]);
  expect(parseBag('a [[ a\tb ]] [[b a]]', { brackets: true })).toEqual([a, [a, b], [b, a]]);
  expect(parseBag('a/B //SYM / 1/2/CD b', { tagged: true })).toEqual([
    { word: 'a', tag: 'B' },
    { word: '/', tag: 'SYM' },
    { word: '/' },
    { word: '1/2', tag: 'CD' },
    b,
  ]);
  for (const line of ['[[ a', 'a ]] b [[', '[[ a [[ b ]] ]]']) {
    expect(() => parseBag(line, { brackets: true })).toThrow(/do not pair up/);
  }
});
