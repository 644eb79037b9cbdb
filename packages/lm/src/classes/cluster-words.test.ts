import { Store } from '@noisy-channel/core';
import { fromLines, readCorpus, sentenceAt, toSentences } from '@noisy-channel/corpus';
import fc from 'fast-check';
import { countBigrams } from './bigram-counts.js';
import { classCorpus, clusterWords } from './cluster-words.js';
import { Exchange } from './exchange.js';

const WORDS = 6;
const CLASSES = 3;
const texts = fc.array(fc.array(fc.nat(WORDS - 1), { maxLength: 8 }), { minLength: 1 });

function count(shards: number[][][]) {
  const reducer = countBigrams.reduce?.({ words: WORDS }, 0);
  for (const shard of shards) {
    const context = { index: 0, state: undefined, cache: undefined };
    const part = countBigrams.map(toSentences(shard), { words: WORDS }, context).statistics?.[0];
    if (part) reducer?.add(part);
  }
  if (!reducer) throw new Error('the job has no reducer');
  return reducer.finish();
}

/** The class bigram model's log-likelihood, token by token. */
function logLikelihood(text: number[][], classOf: Int32Array): number {
  const pairs = text
    .filter((words) => words.length > 0)
    .flatMap((words) => [...words, WORDS].map((word, at) => [words[at - 1] ?? WORDS, word]));
  const share = (given: (pair: number[]) => boolean, event: (pair: number[]) => boolean) =>
    Math.log(pairs.filter(given).filter(event).length / pairs.filter(given).length);
  return pairs.reduce((total, [previous, word]) => {
    const sameHistory = ([left]: number[]) => classOf[left] === classOf[previous];
    const sameClass = ([, right]: number[]) => classOf[right] === classOf[word];
    return total + share(sameHistory, sameClass) + share(sameClass, ([, right]) => right === word);
  }, 0);
}

test('each move goes to the class that brute force finds likeliest', () => {
  const assignments = fc.array(fc.nat(CLASSES - 1), { minLength: WORDS, maxLength: WORDS });
  fc.assert(
    fc.property(texts, assignments, (text, assignment) => {
      const classOf = Int32Array.from([...assignment, CLASSES]);
      const exchange = new Exchange(count([text]), classOf, CLASSES);
      for (let word = 0; word < WORDS; word++) {
        const before = logLikelihood(text, classOf);
        const best = Math.max(
          ...[0, 1, 2].map((to) => logLikelihood(text, classOf.with(word, to))),
        );
        expect(before + exchange.improve(word)).toBeCloseTo(best, 5);
        expect(exchange.logLikelihood()).toBeCloseTo(best, 5);
      }
    }),
    { numRuns: 40 },
  );
});

test('the counts do not depend on the shards or their order', () => {
  fc.assert(
    fc.property(texts, (text) => {
      expect(count(text.map((words) => [words]).reverse())).toEqual(count([text]));
    }),
  );
});

test('finds the parts of speech of a toy grammar', async () => {
  const parts = [
    ['the', 'a'],
    ['cat', 'dog', 'bird'],
    ['runs', 'sleeps'],
  ];
  const lines = parts.reduce((starts, words) =>
    starts.flatMap((start) => words.map((word) => `${start} ${word}`)),
  );
  const store = new Store();
  const corpus = await readCorpus(fromLines(['', ...lines]), store);
  const found = await clusterWords(corpus, { classes: 3 });
  const classesOf = (words: string[]) =>
    new Set(words.map((word) => found.classOf[corpus.vocabulary.idOf(word)]));
  expect(parts.map((words) => classesOf(words).size)).toEqual([1, 1, 1]);
  expect(found.perplexity).toBeCloseTo(12 ** (1 / 4));
  const sentence = sentenceAt(classCorpus(corpus, found, store).slice(0, 2), 1);
  expect([...sentence].sort()).toEqual([0, 1, 2]);
  expect((await clusterWords(corpus, { classes: 50 })).classes).toBe(7);
  await expect(clusterWords(corpus, { classes: 0 })).rejects.toThrow(/number of classes/);
});
