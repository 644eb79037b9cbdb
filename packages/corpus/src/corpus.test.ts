import { Store } from '@noisy-channel/core';
import fc from 'fast-check';
import {
  countSentences,
  cutShards,
  fromLines,
  NO_WORD,
  readCorpus,
  readParallelCorpus,
  sentenceAt,
  shardCorpus,
  splitTokens,
  Vocabulary,
} from './index.js';

const word = fc.oneof(
  fc.constantFrom('__proto__', '|||', '<s>', '😀', 'no\u00a0break', 'A', 'a'),
  fc.stringMatching(/^[a-d]{1,4}$/),
);

test('a vocabulary numbers words as a Map would', () => {
  fc.assert(
    fc.property(fc.array(word, { maxLength: 300, size: 'max' }), (words) => {
      const distinct = [...new Set(words)];
      const vocabulary = Vocabulary.fromPart(new Vocabulary(words).toPart());
      expect(distinct.map((_, id) => vocabulary.word(id))).toEqual(distinct);
      expect(words.map((word) => vocabulary.idOf(word))).toEqual(
        words.map((word) => distinct.indexOf(word)),
      );
      expect(vocabulary.idOf('absent')).toBe(NO_WORD);
    }),
    { numRuns: 30 },
  );
});

test('adding a word never changes a part that others share', () => {
  const original = new Vocabulary(['a']);
  const part = original.toPart();
  original.add('b');
  Vocabulary.fromPart(part).add('c');
  expect([...new Vocabulary(['c', 'a', 'b']).idsIn(Vocabulary.fromPart(part))]).toEqual([
    -1, 0, -1,
  ]);
});

test('shards give back every sentence, spilled or not', async () => {
  const text = fc.array(fc.array(word), { maxLength: 40 });
  await fc.assert(
    fc.asyncProperty(text, fc.constantFrom(0, Infinity), async (some, budget) => {
      const sentences = [...some, ['end']];
      const chunks = sentences.map((words) => Buffer.from(` ${words.join(' \t')}\r\n`));
      const store = new Store(budget);
      const corpus = await readCorpus({ name: 'text', open: () => chunks }, store);
      const restored = shardCorpus(corpus, { least: 5, most: 30 }).flatMap((stored) => {
        const shard = stored.load();
        return Array.from({ length: countSentences(shard) }, (_, index) =>
          Array.from(sentenceAt(shard, index), (id) => corpus.vocabulary.word(id)),
        );
      });
      expect(restored).toEqual(sentences);
      expect(chunks.map((chunk) => splitTokens(chunk.toString()))).toEqual(sentences);
      expect(corpus.wordCounts[0]).toBe(
        sentences.flat().filter((word) => word === sentences.flat()[0]).length,
      );
      const clean = await readCorpus(fromLines(sentences.map((words) => words.join(' '))), store);
      expect(corpus.hash()).toBe(clean.hash());
      store.close();
    }),
    { numRuns: 30 },
  );
});

test('the hash sees words, their order and sentence ends', async () => {
  const texts = [['a b'], ['a c'], ['b a'], ['a', 'b']];
  const corpora = await Promise.all(
    texts.map((lines) => readCorpus(fromLines(lines), new Store())),
  );
  expect(new Set(corpora.map((corpus) => corpus.hash())).size).toBe(texts.length);
});

test('shards are even, and as many as their bounds allow', () => {
  const sizes = (items: number) =>
    cutShards(items, () => 1, { least: 10, most: 50, count: 4 }).map(
      ({ start, end }) => end - start,
    );
  expect([15, 20, 100, 250].map(sizes)).toEqual([
    [15],
    [10, 10],
    [25, 25, 25, 25],
    [50, 50, 50, 50, 50],
  ]);
});

test('parallel files must match in length and hold words', async () => {
  const read = (source: string[], target: string[]) =>
    readParallelCorpus(fromLines(source, 'de'), fromLines(target, 'en'), new Store());
  await expect(read(['a', 'b'], ['x'])).rejects.toThrow(/de has 2 lines and en has 1/);
  await expect(read(['a'], [' '])).rejects.toThrow(/en is empty/);
  expect((await read(['a', '', ''], ['x', 'y'])).source.sentenceCount).toBe(2);
});
