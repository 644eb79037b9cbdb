import { Random } from '@noisy-channel/core';
import { kBest } from '@noisy-channel/decode';
import { fromLines } from '@noisy-channel/corpus';
import { trainLanguageModel, type LanguageModel } from '@noisy-channel/lm';
import { Pronouncer } from '../lexicon/pronouncer.js';
import { readLexicon } from '../lexicon/read-lexicon.js';
import {
  everyPath,
  PHONES,
  randomFeatures,
  randomModel,
  seeds,
  stateChains,
} from '../testing/tiny-models.js';
import { buildNetwork } from './build-network.js';
import { listEntries } from './entries.js';
import { LookAhead } from './look-ahead.js';
import { SEARCHES, settingsOf } from './options.js';
import { Searcher } from './searcher.js';

// Homophones, a word that starts another, a shared ending, and a word with two pronunciations.
const LEXICON = ['v a', 'w a b', 'x a b c', 'y b', 'y c b', 'z b'];
const WORDS = ['v', 'w', 'x', 'y', 'z'];
const WEIGHTS = { lmWeight: 3, wordPenalty: -4 };
const FRAMES = 13;

async function setUp(seed: number) {
  const random = new Random(seed);
  const sentence = () =>
    Array.from({ length: 1 + random.below(4) }, () => WORDS[random.below(5)]).join(' ');
  const lm = await trainLanguageModel(
    fromLines([WORDS.join(' '), ...Array.from({ length: 30 }, sentence)]),
    { order: 1 + (seed % 4) },
  );
  const pronouncer = new Pronouncer(await readLexicon(fromLines(LEXICON)), PHONES);
  const model = randomModel(random);
  const entries = listEntries(lm, pronouncer);
  const network = buildNetwork(entries, model.tree, PHONES.length, lm);
  return { lm, pronouncer, model, entries, network, features: randomFeatures(FRAMES, random) };
}

function sentences(length: number): string[][] {
  return length === 0
    ? [[]]
    : [[], ...WORDS.flatMap((word) => sentences(length - 1).map((rest) => [word, ...rest]))];
}

function logProbability(lm: LanguageModel, words: string[]): number {
  let [state, total] = [lm.beginState, 0];
  for (const word of [...words.map((text) => lm.idOf(text)), lm.endOfSentence]) {
    total += lm.score(state, word);
    state = lm.nextState;
  }
  return Math.LN10 * total;
}

describe.each(seeds(8))('case %i', (seed) => {
  let context: Awaited<ReturnType<typeof setUp>>;
  let ranking: { text: string; score: number }[];
  const search = (options: Parameters<typeof settingsOf>[0]) => {
    const { model, network, lm, features } = context;
    const found = new Searcher(model, network, lm).search(
      features,
      settingsOf(options, { ...WEIGHTS, languageModel: lm }),
    );
    const list = found?.paths.map(({ words, score }) => ({
      text: words.map((word) => lm.vocabulary.word(word)).join(' '),
      score: expect.closeTo(score, 3),
    }));
    return found && { list, optimal: found.optimal };
  };

  beforeAll(async () => {
    context = await setUp(seed);
    const { model, pronouncer, lm, features } = context;
    ranking = sentences(Math.floor(FRAMES / 3))
      .map((words) => {
        const chains = stateChains(
          model,
          words.map((word) => pronouncer.pronounce(word).map(({ phones }) => phones)),
        );
        const acoustic = Math.max(
          ...chains.flatMap((chain) => everyPath(model, chain, features).map(({ score }) => score)),
        );
        const score =
          acoustic +
          WEIGHTS.lmWeight * logProbability(lm, words) -
          WEIGHTS.wordPenalty * words.length;
        return { text: words.join(' '), score };
      })
      .sort((a, b) => b.score - a.score);
  });

  test.each(SEARCHES)('%s without a beam gives the five best of all sentences', (name) => {
    const found = search({ search: name, beam: Infinity, maxActive: Infinity, nbest: 5 });
    expect({ list: ranking.slice(0, 5), optimal: true }).toEqual(found);
  });

  test('recombining histories keeps the best', () => {
    expect({ list: ranking.slice(0, 1), optimal: true }).toEqual(
      search({ search: 'beam', beam: Infinity }),
    );
  });

  test('without any context, a pass for rivals lets every word end the sentence', () => {
    const { model, network, lm, features } = context;
    const { pass, wordsOf } = new Searcher(model, network, lm);
    const lastWords = () => {
      pass.begin({ ...WEIGHTS, beam: 1000, maxActive: Infinity, contextLength: 0, rivals: true });
      pass.advance(features);
      return new Set(kBest(pass.finish(), 1000, { wordsOf }).map(({ words }) => words.at(-1)));
    };
    expect(WORDS.filter((word) => !lastWords().has(lm.idOf(word)))).toEqual([]);
  });

  test('a narrow search gives an answer and claims no proof, and a stopped one gives none', () => {
    expect(search({ beam: 1 })).toMatchObject({ list: [expect.anything()], optimal: false });
    expect(search({ beam: Infinity, maxActive: 2 })?.optimal).toBe(false);
    expect(search({ shouldStop: () => true })).toBeUndefined();
  });

  test('look-ahead tables give the same result whether they are shared, kept or dropped', () => {
    const { model, network, lm, features } = context;
    const settings = settingsOf({ beam: 20 }, { ...WEIGHTS, languageModel: lm });
    const bestWith = (lookAhead?: LookAhead) =>
      new Searcher(model, network, lm, lookAhead).search(features, settings)?.paths[0];
    for (const cells of [1, Infinity]) {
      const shared = new LookAhead(network, lm, cells);
      expect([bestWith(shared), bestWith(shared)]).toEqual([bestWith(), bestWith()]);
    }
  });

  test('the default beam widens with the cost of a word, and a given one stands', () => {
    const model = { ...WEIGHTS, languageModel: context.lm };
    const beamOf = (options: Parameters<typeof settingsOf>[0]) => settingsOf(options, model).beam;
    expect(beamOf({})).toBe(130);
    expect(Math.exp(beamOf({ lmWeight: 200 }) / 200)).toBeCloseTo(context.lm.vocabulary.size);
    expect(beamOf({ lmWeight: 200, beam: 50 })).toBe(50);
  });

  test('look-ahead is the best bigram of the words that start with a phone', () => {
    const { lm, network, entries } = context;
    const lookAhead = new LookAhead(network, lm);
    for (const word of WORDS) {
      lm.score(lm.emptyState, lm.idOf(word));
      const state = lm.nextState;
      const scores = entries.map(({ lmWord }) =>
        lmWord < 0 ? 0 : Math.LN10 * lm.score(state, lmWord),
      );
      const table = lookAhead.tableOf(state);
      for (const phone of [2, 3, 4]) {
        const best = Math.max(...scores.filter((_, entry) => entries[entry].phones[0] === phone));
        expect(lookAhead.ofFirstPhone(table, phone)).toBeCloseTo(best, 4);
      }
      expect(lookAhead.ofSlot(table, PHONES.length + 1)).toBeCloseTo(scores[1], 4);
    }
  });
});
