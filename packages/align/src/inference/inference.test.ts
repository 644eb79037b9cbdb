import { Random } from '@noisy-channel/core';
import { fromLines } from '@noisy-channel/corpus';
import fc from 'fast-check';
import { extendAligner } from '../extend.js';
import { Syntax } from '../input/syntax.js';
import { JUMPS, NEAR, REACH } from '../model/jumps.js';
import { FERTILITIES, MOST_OFFSET } from '../model/model3-tables.js';
import { estimate } from '../model/parameters.js';
import { RECIPES, type ModelName } from '../model/recipes.js';
import { both, other, SIDES, type Side } from '../sides.js';
import { corpusOf } from '../testing/corpora.js';
import { startAligner } from '../train.js';
import { strideOf } from './grid.js';
import { infer, startInference } from './infer.js';
import { runModel3 } from './model3.js';

/** Word `i` hangs from word `(i - 1) >> 1`. */
const headOf = (word: number) => (word - 1) >> 1;

/** One pair of distinct words under a model whose every number is random. */
async function randomCase(name: ModelName, lengths: number[], seed: number, parsed = false) {
  const words = lengths.map((length) => Array.from({ length }, (_, word) => `w${word}`));
  const corpus = await corpusOf([words[0].join(' ')], [words[1].join(' ')]);
  const tree = (side: Side) =>
    words[side].map((_, at) => `${at + 1}\tw\t_\tT${at % 3}\t_\t_\t${headOf(at) + 1}\tdep\t_\t_`);
  const syntax = parsed
    ? await Promise.all(both((side) => Syntax.read(fromLines(tree(side)))))
    : [];
  const options = { model: name, sourceSyntax: syntax[0], targetSyntax: syntax[1] };
  const texts = [corpus.source, corpus.target] as const;
  const { setting, counts } = extendAligner(
    await startAligner(corpus, RECIPES[name], options),
    texts,
  );
  const model = estimate(setting, counts);
  const random = new Random(seed);
  const scramble = (values: Float32Array) => values.set(values.map(() => 0.05 + random.next()));
  for (const side of SIDES) {
    const { growth, distortion } = model.model3[side];
    [model.jumps[side], model.lexical.nullOdds[side], growth, distortion].forEach(scramble);
  }
  const ratios = new Float32Array(2 * lengths[0] * lengths[1]);
  scramble(ratios);
  const shard = {
    firstPair: 0,
    source: corpus.source.slice(0, 1),
    target: corpus.target.slice(0, 1),
    syntax: both((side) =>
      syntax[side]?.slicer(setting.contexts[side].tags, true)(0, lengths[side]),
    ),
  };
  const inference = startInference(shard, model);
  const { grid } = inference;
  inference.words.fill = () => {
    grid.cells.set(ratios);
    for (const side of SIDES) grid.nulls[side].set(model.lexical.nullOdds[side]);
  };
  const cellOf = (side: Side, word: number, given: number) =>
    side + word * strideOf(grid.pairs[0], side) + given * strideOf(grid.pairs[0], other(side));

  /** Sums over every alignment, in which -1 is NULL, and compares. Gives the log of the sum. */
  function expectPosteriors(side: Side, priorOf: (links: number[]) => number, digits: number) {
    const choices = lengths[other(side)] + 1;
    const sums = words[side].map(() => new Float64Array(choices));
    let total = 0;
    for (let code = 0; code < choices ** lengths[side]; code++) {
      const links = words[side].map(
        (_, word) => (Math.floor(code / choices ** word) % choices) - 1,
      );
      const weight = links.reduce(
        (product, given, word) =>
          product *
          (given < 0 ? model.lexical.nullOdds[side][word] : ratios[cellOf(side, word, given)]),
        priorOf(links),
      );
      total += weight;
      links.forEach((given, word) => (sums[word][given + 1] += weight));
    }
    sums.forEach((row, word) =>
      row.forEach((sum, choice) => {
        const found =
          choice === 0 ? grid.nulls[side][word] : grid.cells[cellOf(side, word, choice - 1)];
        expect(found).toBeCloseTo(sum / total, digits);
      }),
    );
    return Math.log(total);
  }
  return { model, inference, expectPosteriors };
}

const sum = (length: number, term: (index: number) => number) =>
  Array.from({ length }, (_, index) => term(index)).reduce((total, value) => total + value, 0);

const length = fc.integer({ min: 1, max: 4 });

test.each(['ibm1', 'diagonal'] as const)('%s posteriors equal enumeration', async (name) => {
  const check = async (lengths: number[], seed: number) => {
    const { model, inference, expectPosteriors } = await randomCase(name, lengths, seed);
    infer(inference, name);
    const tension = name === 'ibm1' ? 0 : model.recipe.tension;
    for (const side of SIDES) {
      const givens = lengths[other(side)];
      const weight = (word: number, given: number) =>
        Math.exp(-tension * Math.abs((word + 0.5) / lengths[side] - (given + 0.5) / givens));
      const nullWeight = name === 'ibm1' ? (1 / model.recipe.nullProbability - 1) / givens : 1;
      const prior = (given: number, word: number) =>
        given < 0 ? nullWeight : weight(word, given) / sum(givens, (rival) => weight(word, rival));
      const logTotal = expectPosteriors(
        side,
        (links) => links.map(prior).reduce((a, b) => a * b),
        5,
      );
      expect(inference.logRatios[side][0]).toBeCloseTo(logTotal, 4);
    }
  };
  await fc.assert(fc.asyncProperty(fc.tuple(length, length), fc.nat(), check), { numRuns: 15 });
});

test.each([
  [[1, 1], false],
  [[4, 3], false],
  [[12, 3], false],
  [[3, 19], false],
  [[4, 4], true],
  [[13, 3], true],
])('HMM posteriors equal enumeration for lengths %j, parsed: %s', async (lengths, parsed) => {
  const { model, inference, expectPosteriors } = await randomCase('hmm', lengths, 5, parsed);
  infer(inference, 'hmm');
  for (const side of SIDES.filter((side) => lengths[side] <= 4)) {
    const givens = lengths[other(side)];
    const isWord = (position: number) => position >= 0 && position < givens;
    const contextOf = (position: number) =>
      isWord(position) ? inference.grid.contexts[other(side)][position] : 0;
    const weightOf = (context: number, row: number, jump: number) =>
      model.jumps[side][(2 * context + row) * JUMPS + jump];
    const pathOf = (word: number): number[] => (word < 0 ? [] : [word, ...pathOf(headOf(word))]);
    const climb = (from: number, to: number) =>
      Math.min(3, pathOf(from).filter((word) => !pathOf(to).includes(word)).length);
    const weight = (from: number, to: number) => {
      if (to - from < -REACH) return weightOf(contextOf(from), 0, NEAR) / (from - REACH);
      if (to - from > REACH)
        return weightOf(contextOf(from), 0, NEAR + 1) / (givens - from - REACH);
      const jump = to - from + REACH;
      const relation = model.contexts[other(side)].size + 4 * climb(from, to) + climb(to, from);
      const byTree = parsed && isWord(from) && isWord(to) ? weightOf(relation, 1, jump) : 1;
      return weightOf(contextOf(from), 0, jump) * weightOf(contextOf(to), 1, jump) * byTree;
    };
    const priorOf = (links: number[]) => {
      const visits = [-1, ...links.filter((given) => given >= 0), givens];
      return visits.slice(1).reduce((product, to, step) => {
        const from = visits[step];
        return (product * weight(from, to)) / sum(givens + 1, (rival) => weight(from, rival));
      }, 1);
    };
    expect(inference.logRatios[side][0]).toBeCloseTo(expectPosteriors(side, priorOf, 5), 4);
  }
});

test("Model 3's sampler converges to the enumerated posterior", async () => {
  const lengths = [3, 4];
  const { model, inference, expectPosteriors } = await randomCase('ibm3', lengths, 3);
  inference.words.fill();
  runModel3(inference, 60_000);
  const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
  for (const side of SIDES) {
    const { growth, distortion, insertion } = model.model3[side];
    const [words, givens] = [lengths[side], lengths[other(side)]];
    const weight = (word: number, given: number) =>
      distortion[word - Math.floor(((given + 0.5) * words) / givens) + MOST_OFFSET];
    const priorOf = (links: number[]) => {
      const fertility = (given: number) => links.filter((link) => link === given).length;
      const nulls = fertility(-1);
      if (2 * nulls > words) return 0;
      let prior = factorial(words - nulls) / factorial(nulls) / factorial(words - 2 * nulls);
      prior *= insertion ** nulls * (1 - insertion) ** (words - 2 * nulls);
      // The grid's NULL odds hold the HMM's prior, which Model 3 replaces.
      prior *= (1 / model.recipe.nullProbability - 1) ** nulls;
      for (let given = 0; given < givens; given++) {
        const steps = growth.subarray(FERTILITIES * given).subarray(0, fertility(given));
        prior *= steps.reduce((product, step) => product * step, factorial(steps.length));
      }
      return links.reduce(
        (product, given, word) =>
          given < 0
            ? product
            : (product * weight(word, given)) / sum(words, (at) => weight(at, given)),
        prior,
      );
    };
    expectPosteriors(side, priorOf, 1.8);
  }
});
