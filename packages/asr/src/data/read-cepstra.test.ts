import { Random } from '@noisy-channel/core';
import { defaultFrontEnd, Mfcc } from '../features/mfcc.js';
import { RATE, someWords, speak, toWav } from '../testing/synthetic-speech.js';
import { collect } from '../testing/tiny-models.js';
import { CepstraReader } from './read-cepstra.js';

test('segments may overlap, nest and run past the end, and the recording is read once', async () => {
  const random = new Random(1);
  const { samples } = speak(someWords(30, random), random);
  const open = jest.fn(() => [toWav(samples)]);
  const audio = { name: 'long', open };
  const times = [
    [0.5, 9],
    [1, 2],
    [4.1, 8.5],
    [12, Infinity],
    [99, 100],
  ];
  const mfcc = new Mfcc(defaultFrontEnd(RATE));
  const reader = new CepstraReader(mfcc);
  const found = await collect(
    reader.whole(
      times.map(([start, end]) => ({
        id: `at-${start}`,
        audio,
        segment: { recording: 'long', start, end },
      })),
    ),
  );
  found.forEach(([, cepstra], index) => {
    const expected = mfcc.compute(
      samples.subarray(...times[index].map((seconds) => Math.round(seconds * RATE))),
    );
    expect(cepstra.values.join()).toBe(expected.values.join());
  });
  expect(open).toHaveBeenCalledTimes(1);
  const onWarning = jest.fn();
  reader.report(onWarning);
  expect(onWarning.mock.calls).toEqual([[expect.stringMatching(/less than one frame.*at-99/)]]);
});
