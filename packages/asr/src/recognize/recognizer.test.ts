import { concatenate, Random } from '@noisy-channel/core';
import { fromLines } from '@noisy-channel/corpus';
import { alignUtterances } from '../align/align-utterances.js';
import { readLexicon } from '../lexicon/read-lexicon.js';
import type { SpeechModel } from '../model/speech-model.js';
import { LEXICON, makeCorpus, RATE, someWords, speak, toWav } from '../testing/synthetic-speech.js';
import { collect } from '../testing/tiny-models.js';
import { trainSpeechModel, type TrainOptions } from '../train/train.js';
import { prepareRecognizer } from './decoder.js';
import { Recognizer } from './recognizer.js';
import { transcribe } from './transcribe.js';

const train = async (options: Partial<TrainOptions>) =>
  trainSpeechModel(makeCorpus(32, 1), {
    lexicon: await readLexicon(fromLines(LEXICON)),
    ...options,
  });

test.each<Partial<TrainOptions>>([
  { until: 'vq' },
  { until: 'mono', method: 'baum-welch' },
  { until: 'triphone', normalize: 'utterance' },
  { until: 'triphone', lexicon: undefined },
])('%j learns a made-up language from a flat start', async (options) => {
  const unseen = makeCorpus(12, 2);
  const results = await collect(transcribe(prepareRecognizer(await train(options)), unseen));
  expect(results.map(([{ id }, { text }]) => [id, text])).toEqual(
    unseen.map(({ id, words }) => [id, words.join(' ')]),
  );
});

describe('a trained model', () => {
  let model: SpeechModel;
  let recognizer: Recognizer;
  const words = ['ski', 'ask', 'us', 'kua', 'ai'];
  const { samples, times } = speak(words, new Random(3));
  const near = (seconds: number) => expect.closeTo(seconds, 0.9);

  beforeAll(async () => {
    model = await train({});
    recognizer = new Recognizer(prepareRecognizer(model));
  });

  test('gives word times, confidences and distinct alternatives', async () => {
    const result = await recognizer.recognize(toWav(samples), {
      nbest: 3,
      beam: Infinity,
      latticeBeam: 2000,
    });
    expect(result.words).toEqual(
      words.map((word, at) => ({
        word,
        start: near(times[at][0]),
        end: near(times[at][1]),
        confidence: expect.closeTo(1, 0),
      })),
    );
    expect(new Set(result.alternatives.map(({ text }) => text)).size).toBe(3);
    for (const alternative of result.alternatives) {
      expect(alternative.words.map(({ word }) => word).join(' ')).toBe(alternative.text);
      const edges = alternative.words.flatMap(({ start, end }) => [start, end]);
      expect(edges).toEqual(edges.toSorted((a, b) => a - b));
    }
    expect(result.alternatives[0]).toMatchObject({
      text: words.join(' '),
      score: result.score,
      features: { words: 5 },
    });
  });

  test('aligns a transcript, unknown words included', async () => {
    const given = words.with(2, 'unheard-of');
    const [alignment] = await alignUtterances(model, [
      { id: 'one', audio: toWav(samples), words: given },
    ]);
    expect(alignment.words.map(({ label }) => label)).toEqual(given);
    expect(alignment.words[0]).toEqual({
      label: 'ski',
      start: near(times[0][0]),
      end: near(times[0][1]),
    });
    expect(alignment.phones.map(({ label }) => label).join(' ')).toBe(
      's k i a s k <any> k u a a i',
    );
  });

  test('hears nothing in silence, and is not put off by it', async () => {
    const zeros = new Float32Array(2 * RATE);
    for (const quiet of [
      zeros,
      zeros.subarray(0, 0),
      samples.subarray(0, 50),
      speak([], new Random(4)).samples,
    ]) {
      expect(await recognizer.recognize(toWav(quiet))).toMatchObject({ text: '', score: 0 });
    }
    const padded = toWav(concatenate(Float32Array, [zeros, samples, zeros]));
    expect((await recognizer.recognize(padded)).text).toBe(words.join(' '));
  });

  test('gives numbers for clipped audio', async () => {
    const { score } = await recognizer.recognize(
      toWav(samples.map((sample) => Math.max(-1, Math.min(1, 50 * sample)))),
    );
    expect(Number.isFinite(score)).toBe(true);
  });

  test('cuts long audio at pauses, and a stream of it ends with the same result', async () => {
    const random = new Random(5);
    const said = someWords(60, random);
    const long = speak(said, random, 0.7).samples;
    const whole = await recognizer.recognize(toWav(long), { nbest: 2 });
    expect(whole.text).toBe(said.join(' '));
    const stream = recognizer.stream(RATE, { nbest: 2 });
    const partials: string[] = [];
    for (let at = 0; at < long.length; at += 7001) {
      stream.push(long.subarray(at, at + 7001));
      partials.push(stream.partial());
    }
    expect(new Set(partials).size).toBeGreaterThan(40);
    expect(partials.at(-1)).toBe(whole.text);
    expect(stream.finish()).toEqual(whole);
  });

  test('stops when told to, and checks its options', async () => {
    const audio = toWav(samples);
    expect(await recognizer.recognize(audio, { shouldStop: () => true })).toMatchObject({
      text: '',
      optimal: false,
    });
    await expect(recognizer.recognize(audio, { maxSeconds: 1 })).rejects.toThrow(
      /limit of 1 seconds/,
    );
    await expect(recognizer.recognize(audio, { beam: NaN })).rejects.toThrow(/beam/);
    expect(() => recognizer.stream(0)).toThrow(/sample rate of 0/);
  });
});
