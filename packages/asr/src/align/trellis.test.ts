import { Random } from '@noisy-channel/core';
import {
  everyPath,
  randomFeatures,
  randomModel,
  seeds,
  stateChains,
  sum,
} from '../testing/tiny-models.js';
import { buildGraphs } from './transcript-graph.js';
import { toUntiedStates, Trellis } from './trellis.js';

const FRAMES = 13;
const TRANSCRIPTS = [[], [[[2]], [[3, 4], [4]]], [[[2, 3, 2], [3]]], [[[4]], [[4], [2]], [[3]]]];

function setUp(seed: number) {
  const random = new Random(seed);
  const [model, features] = [randomModel(random), randomFeatures(FRAMES, random)];
  const index = seed % TRANSCRIPTS.length;
  const paths = stateChains(model, TRANSCRIPTS[index]).flatMap((chain) =>
    everyPath(model, chain, features),
  );
  const graphs = buildGraphs(TRANSCRIPTS);
  return { model, features, index, paths, graphs, trellis: new Trellis(model, graphs) };
}

test.each(seeds(8))('Viterbi finds the best of all paths (%i)', (seed) => {
  const { model, features, index, paths, graphs, trellis } = setUp(seed);
  const best = paths.reduce((a, b) => (b.score > a.score ? b : a));
  const path = trellis.viterbi(index, features, Infinity) ?? new Int32Array(0);
  expect(Array.from(toUntiedStates(graphs, path), (state) => model.tree.tie(state))).toEqual(
    best.states,
  );
  expect(trellis.logLikelihood).toBeCloseTo(best.score, 3);
});

test.each(seeds(8))('forward-backward equals the sum over all paths (%i)', (seed) => {
  const { model, features, index, paths, trellis } = setUp(seed);
  const total = sum(paths.map(({ score }) => Math.exp(score)));
  const errors = new Float64Array(2 * FRAMES * model.tree.states);
  const add = (state: number, frame: number, posterior: number, leaving: number) => {
    errors[2 * (state * FRAMES + frame)] += posterior;
    errors[2 * (state * FRAMES + frame) + 1] += leaving;
  };
  for (const { states, leaves, score } of paths) {
    const share = -Math.exp(score) / total;
    states.forEach((state, frame) => add(state, frame, share, leaves[frame] ? share : 0));
  }
  expect(trellis.forwardBackward(index, features, Infinity, add)).toBe(true);
  expect(trellis.logLikelihood).toBeCloseTo(Math.log(total), 3);
  expect(Math.max(...errors.map(Math.abs))).toBeLessThan(1e-3);
});

test('a transcript with more states than there are frames does not fit', () => {
  const { trellis } = setUp(0);
  for (const frames of [0, 8])
    expect(trellis.viterbi(3, randomFeatures(frames, new Random(0)), 100)).toBeUndefined();
});
