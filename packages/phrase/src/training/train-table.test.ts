import { Runner } from '@noisy-channel/core';
import { fromLines, readParallelCorpus } from '@noisy-channel/corpus';
import fc from 'fast-check';
import { readAlignedShards } from './read-links.js';
import { trainPhraseTable, type PhraseTableOptions } from './train-table.js';

interface Pair {
  source: string[];
  target: string[];
  links: number[][];
}

async function train(
  pairs: (Omit<Pair, 'links'> & { links: (number | string)[][] })[],
  options: Partial<PhraseTableOptions>,
  runner = new Runner(),
) {
  const text = (line: (pair: (typeof pairs)[number]) => string[]) =>
    fromLines(pairs.map((pair) => line(pair).join(' ')));
  const corpus = await readParallelCorpus(
    text(({ source }) => source),
    text(({ target }) => target),
    runner.store,
  );
  const linkText = text(({ links }) => links.map((link) => link.join('-')));
  const { shards } = await readAlignedShards(corpus, linkText, runner.store);
  const table = await trainPhraseTable(corpus, shards, { keepCounts: true, ...options, runner });
  const rows = [];
  for (let phrase = 0; phrase < table.phraseCount; phrase++) {
    for (let entry = table.firstEntry(phrase); entry < table.firstEntry(phrase + 1); entry++) {
      rows.push({
        source: [...table.sourceOf(phrase)]
          .map((id) => corpus.source.vocabulary.word(id))
          .join(' '),
        target: [...table.targetOf(entry)].map((id) => corpus.target.vocabulary.word(id)).join(' '),
        count: table.arrays.counts[3 * entry + 2],
        inverse: Math.exp(table.score(entry, 0)),
        direct: Math.exp(table.score(entry, 2)),
      });
    }
  }
  await runner.close();
  return { rows, table };
}

/** Every box with a link inside, and none that leaves it on one side only. */
function bruteForce(pairs: Pair[], maxLength: number): string[][] {
  const spans = ({ length }: string[]) =>
    [...Array(length * maxLength).keys()]
      .map((index) => [index % length, (index % length) + 1 + Math.floor(index / length)])
      .filter(([, end]) => end <= length);
  const inside = (position: number, [start, end]: number[]) => position >= start && position < end;
  return pairs.flatMap(({ source, target, links }) =>
    spans(source).flatMap((left) =>
      spans(target)
        .filter((right) => links.every(([i, j]) => inside(i, left) === inside(j, right)))
        .filter(() => links.some(([i]) => inside(i, left)))
        .map((right) => [source.slice(...left).join(' '), target.slice(...right).join(' ')]),
    ),
  );
}

const words = fc.array(fc.constantFrom('a', 'b', '|||'), { minLength: 1, maxLength: 5 });
const anyPair = fc
  .tuple(words, words, fc.array(fc.tuple(fc.nat(4), fc.nat(4)), { maxLength: 5 }))
  .map(([source, target, links]) => ({
    source,
    target,
    links: links.map(([i, j]) => [i % source.length, j % target.length]),
  }));
const wordPair = (source: string, target: string) => ({
  source: source.split(' '),
  target: target.split(' '),
  links: source.split(' ').map((_, at) => [at, at]),
});
const anyCorpus = fc
  .array(anyPair, { maxLength: 8 })
  .map((pairs) => [...pairs, wordPair('a', 'b')]);

test('counts and relative frequencies equal brute force', async () => {
  await fc.assert(
    fc.asyncProperty(anyCorpus, fc.integer({ min: 1, max: 4 }), async (pairs, maxLength) => {
      const { rows } = await train(pairs, { maxLength, smoothing: 'none' });
      const all = bruteForce(pairs, maxLength);
      expect(rows.reduce((sum, { count }) => sum + count, 0)).toBe(all.length);
      for (const { source, target, count, direct, inverse } of rows) {
        const withSource = all.filter((pair) => pair[0] === source);
        expect(count).toBe(withSource.filter((pair) => pair[1] === target).length);
        expect(direct).toBeCloseTo(count / withSource.length, 5);
        expect(inverse).toBeCloseTo(count / all.filter((pair) => pair[1] === target).length, 5);
      }
    }),
    { numRuns: 40 },
  );
});

test.each(['good-turing', 'kneser-ney'] as const)(
  '%s only takes probability away',
  async (smoothing) => {
    let discounted = 0;
    await fc.assert(
      fc.asyncProperty(anyCorpus, async (pairs) => {
        const plain = (await train(pairs, { smoothing: 'none' })).rows;
        (await train(pairs, { smoothing })).rows.forEach(({ direct }, index) => {
          expect(direct).toBeGreaterThan(0);
          expect(direct).toBeLessThanOrEqual(plain[index].direct);
          discounted += Number(direct < plain[index].direct);
        });
      }),
      { numRuns: 15 },
    );
    expect(discounted).toBeGreaterThan(0);
  },
);

test.each([{ maxEntries: 1 }, { maxSingletonLength: 1 }])(
  '%j keeps frequent pairs and single words, with their scores',
  async (limit) => {
    const pairs = ['x', 'x', 'x', 'y', 'y', 'z'].map((target) => wordPair('a', target));
    pairs.push(wordPair('b c', 'u v'));
    const { rows } = await train(pairs, { smoothing: 'none', maxTranslations: 2, ...limit });
    expect(
      rows.map((row) => `${row.source} ${row.target} ${row.direct.toFixed(2)}`).sort(),
    ).toEqual(['a x 0.50', 'a y 0.33', 'b u 1.00', 'c v 1.00']);
  },
);

test('a table is the same however little memory there is', async () => {
  const pairs = fc.sample(anyPair, { numRuns: 300, seed: 1 });
  const [roomy, tight] = [
    await train(pairs, {}),
    await train(pairs, {}, new Runner({ memory: 50_000 })),
  ];
  expect(tight.table.toPart()).toEqual(roomy.table.toPart());
});

test('a link outside its pair is refused with its line', async () => {
  const pairs = [wordPair('a', 'b'), { ...wordPair('a', 'b'), links: [[0, 1]] }];
  await expect(train(pairs, {})).rejects.toThrow(/line 2: "0-1" is not a link/);
});

test('any line of links gives the pairs that it means, or a message with its line', async () => {
  const piece = fc.constantFrom('0', '1', '2', '-', '-', ' ', '\t', '0-1', '?', '99999999999');
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: piece, maxLength: 4 }), async (line) => {
      const links = (line.match(/\S+/g) ?? []).map((link) => link.split('-'));
      const isRight = links.every(
        (ends) => ends.length === 2 && ends.every((end) => /^0*[01]$/.test(end)),
      );
      const pair = { ...wordPair('a b', 'x y'), links: links.map((ends) => ends.map(Number)) };
      const training = train([wordPair('c', 'z'), { ...pair, links: [[line]] }], {});
      if (!isRight) return expect(training).rejects.toThrow(/line 2: .* is not a link/);
      expect((await training).rows).toHaveLength(1 + bruteForce([pair], 2).length);
    }),
    { numRuns: 150, seed: 1 },
  );
});
