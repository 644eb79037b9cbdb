import { concatenate, Random } from '@noisy-channel/core';
import fc from 'fast-check';
import { asMatrix } from '../math/matrix.js';
import { RATE, speak } from '../testing/synthetic-speech.js';
import { sum } from '../testing/tiny-models.js';
import { addDerivatives } from './context.js';
import { defaultFrontEnd, Mfcc } from './mfcc.js';
import { measureMoments } from './moments.js';
import { FeatureStream } from './read-features.js';
import { hasSpeech } from './silence.js';

const range = (length: number) => Array.from({ length }, (_, at) => at);
const noise = (length: number, level: number) => {
  const random = new Random(length);
  return new Float32Array(length).map(() => level * (random.next() - 0.5));
};
const mfcc = new Mfcc(defaultFrontEnd(RATE));

/** One frame's cepstra by the textbook, with a DFT in place of the FFT. */
function plainCepstra(frame: number[], rate: number): number[] {
  const mean = sum(frame) / frame.length;
  const centred = frame.map((sample) => 32768 * (sample - mean));
  const windowed = centred.map(
    (sample, at) =>
      (sample - 0.97 * centred[Math.max(at - 1, 0)]) *
      (0.54 - 0.46 * Math.cos((2 * Math.PI * at) / (frame.length - 1))),
  );
  const size = 2 ** Math.ceil(Math.log2(frame.length));
  const power = range(size / 2).map((bin) =>
    sum(
      [Math.cos, Math.sin].map(
        (wave) =>
          sum(windowed.map((sample, at) => sample * wave((2 * Math.PI * bin * at) / size))) ** 2,
      ),
    ),
  );
  const mel = (hertz: number) => 2595 * Math.log10(1 + hertz / 700);
  const edge = (index: number) => mel(20) + (index * (mel(rate / 2) - mel(20))) / 24;
  const logMel = range(23).map((filter) => {
    const weight = (at: number) =>
      Math.max(0, Math.min(at - edge(filter), edge(filter + 2) - at)) / (edge(1) - edge(0));
    return Math.log(sum(power.map((value, bin) => value * weight(mel((bin * rate) / size)))));
  });
  return range(13).map((index) =>
    index === 0
      ? Math.log(sum(centred.map((sample) => sample ** 2)))
      : (1 + 11 * Math.sin((Math.PI * index) / 22)) *
        Math.sqrt(2 / 23) *
        sum(logMel.map((value, at) => value * Math.cos((Math.PI * index * (at + 0.5)) / 23))),
  );
}

test.each([8000, 11025, 16000])('cepstra at %i Hz follow their definition', (rate) => {
  const frontEnd = defaultFrontEnd(rate);
  const samples = noise(frontEnd.frameLength + 66 * frontEnd.frameShift, 0.1);
  const { rows, values } = new Mfcc(frontEnd).compute(samples);
  expect(rows).toBe(67);
  for (const frame of [1, 66]) {
    const start = frame * frontEnd.frameShift;
    const expected = plainCepstra([...samples.subarray(start, start + frontEnd.frameLength)], rate);
    expect([...values.subarray(13 * frame, 13 * frame + 13)]).toEqual(
      expected.map((value) => expect.closeTo(value, 3)),
    );
  }
});

test('the derivatives of t squared are 2t and 2', () => {
  const { values } = addDerivatives(
    asMatrix(
      Float32Array.from(range(12), (time) => time ** 2),
      1,
    ),
  );
  expect([...values.subarray(15, 18)]).toEqual([25, expect.closeTo(10), expect.closeTo(2)]);
});

test('a stream gives the same bits wherever it is cut', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(700), { maxLength: 8 }), (lengths) => {
      const samples = noise(sum(lengths), 0.1);
      const stream = new FeatureStream(RATE);
      let at = 0;
      const pieces = [
        ...lengths.map((length) => stream.push(samples.subarray(at, (at += length)))),
        stream.finish(),
      ];
      expect([
        ...concatenate(
          Float32Array,
          pieces.map(({ values }) => values),
        ),
      ]).toEqual([...addDerivatives(mfcc.compute(samples)).values]);
    }),
    { numRuns: 30 },
  );
});

test.each([0, 1, NaN, Infinity, 1e30])('samples of %d give finite features', (value) => {
  const { values } = mfcc.compute(
    new Float32Array(800).map((_, at) => (at % 40 < 20 ? value : -value)),
  );
  expect(values).toHaveLength(8 * 13);
  expect(values.every(Number.isFinite)).toBe(true);
});

test('silence and steady noise are not speech', () => {
  expect([0, 1e-3, 0.5].map((level) => hasSpeech(mfcc.compute(noise(10 * RATE, level))))).toEqual([
    false,
    false,
    false,
  ]);
  expect(hasSpeech(mfcc.compute(speak(['us'], new Random(1)).samples))).toBe(true);
});

test("a speaker's moments hardly depend on the length of the pauses", () => {
  const speech = mfcc.compute(speak(['ask', 'ski', 'kua'], new Random(1)).samples);
  const pause = mfcc.compute(noise(20 * RATE, 200 / 2 ** 15));
  const [short, long] = [[speech], [speech, pause]].map((utterances) =>
    measureMoments(utterances, 13),
  );
  expect(Math.abs(long.mean[0] - short.mean[0])).toBeLessThan(0.1 * Math.sqrt(short.variance[0]));
});
