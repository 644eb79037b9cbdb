import { Random } from '@noisy-channel/core';
import { densities, randomFeatures, randomMixtures, sum } from '../testing/tiny-models.js';
import { Gaussians } from './gaussians.js';

test.each([1, 4, 5, 39])('the kernel scores %i dimensions as the definition does', (dimensions) => {
  const random = new Random(dimensions);
  const mixtures = randomMixtures(6, random, dimensions);
  const features = randomFeatures(70, random, dimensions);
  const scorer = new Gaussians(mixtures).scorer();
  scorer.load(features);
  for (let trial = 0; trial < 200; trial++) {
    const [state, frame] = [random.below(6), random.below(70)];
    expect(scorer.score(state, frame)).toBeCloseTo(
      Math.log(sum(densities(mixtures, state, features, frame))),
      3,
    );
  }
});

test.each([false, true])('statistics are the weighted sums of the frames (hard: %s)', (hard) => {
  const random = new Random(1);
  const mixtures = randomMixtures(4, random);
  const features = randomFeatures(70, random);
  const accumulator = new Gaussians(mixtures).accumulator(hard);
  const expected = new Float64Array(11 * mixtures.weights.length);
  accumulator.load(features);
  for (let trial = 0; trial < 140; trial++) {
    const [state, frame, weight] = [random.below(4), trial >> 1, random.next()];
    accumulator.add(state, frame, weight);
    const own = densities(mixtures, state, features, frame);
    const row = [...features.values.subarray(5 * frame, 5 * frame + 5)];
    own.forEach((density, index) => {
      const share = weight * (hard ? Number(density === Math.max(...own)) : density / sum(own));
      [1, ...row, ...row.map((value) => value ** 2)].forEach((term, at) => {
        expected[11 * (mixtures.offsets[state] + index) + at] += share * term;
      });
    });
  }
  expect([...accumulator.finish()]).toEqual(
    Array.from(expected, (value) => expect.closeTo(value, 3)),
  );
});

test('a split Gaussian finds two clusters, and a state without frames stays usable', () => {
  const random = new Random(2);
  const features = randomFeatures(400, random, 1);
  features.values.forEach(
    (value, frame) => (features.values[frame] = value / 4 + (frame % 4 === 0 ? 5 : -5)),
  );
  let model = Gaussians.flat(2, 1);
  for (let round = 0; round < 4; round++) {
    const accumulator = model.accumulator(true);
    accumulator.load(features);
    for (let frame = 0; frame < 400; frame++) accumulator.add(0, frame, 1);
    model = model.reestimate(accumulator.finish(), 3);
  }
  const { weights, means, variances } = model.mixtures;
  expect([...weights]).toEqual([0.75, 0.25, 1]);
  expect([means[0], means[1]]).toEqual([expect.closeTo(-5, 1), expect.closeTo(5, 1)]);
  expect(variances[2]).toBeGreaterThan(10);
});
