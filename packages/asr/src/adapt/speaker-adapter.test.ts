import { Random } from '@noisy-channel/core';
import { asMatrix } from '../math/matrix.js';
import { SPECIAL_STATES } from '../model/phones.js';
import { SpeakerAdapter } from './speaker-adapter.js';

const [STATES, DIMENSIONS, VARIANCE] = [SPECIAL_STATES + 30, 4, 0.05];
const random = new Random(1);
const uniform = (variance: number) => (random.next() - 0.5) * Math.sqrt(12 * variance);
const means = new Float32Array(STATES * DIMENSIONS).map(() => uniform(1));
const adapter = new SpeakerAdapter({
  dimensions: DIMENSIONS,
  offsets: new Int32Array(STATES + 1).map((_, state) => state),
  weights: new Float32Array(STATES).fill(1),
  means,
  variances: means.map(() => VARIANCE),
});

/** Frames as the model expects them, as a speaker distorts them, and as adaptation restores them. */
function adaptSpeakerOf(frames: number) {
  const states = new Int32Array(frames).map(() => SPECIAL_STATES + random.below(30));
  const clean = new Float32Array(frames * DIMENSIONS).map(
    (_, at) =>
      means[states[Math.floor(at / DIMENSIONS)] * DIMENSIONS + (at % DIMENSIONS)] +
      uniform(VARIANCE),
  );
  const heard = clean.map((value, at) => 1.3 * value + 0.4 * clean[at ^ 1] - 0.5);
  return { clean, heard, adapted: adapter.adapt(asMatrix(heard, DIMENSIONS), states).values };
}

const distance = (first: Float32Array, second: Float32Array) =>
  Math.sqrt(first.reduce((sum, value, at) => sum + (value - second[at]) ** 2, 0) / first.length);

test("plenty of speech undoes a speaker's affine distortion", () => {
  const { clean, heard, adapted } = adaptSpeakerOf(20_000);
  expect(distance(adapted, clean)).toBeLessThan(0.05 * distance(heard, clean));
});

test('a few frames leave the features nearly as they are', () => {
  const { clean, heard, adapted } = adaptSpeakerOf(4);
  expect(distance(adapted, heard)).toBeLessThan(0.2 * distance(heard, clean));
});
