import { concatenate } from '@noisy-channel/core';
import { fuzz } from '@noisy-channel/core/testing/fuzz';
import { formatChunk, pcm16, riff, riffChunk, toWav } from '../testing/synthetic-speech.js';
import { collect } from '../testing/tiny-models.js';
import type { AudioInput } from './byte-reader.js';
import { readAudio } from './read-audio.js';

const SAMPLES = Float32Array.of(0, 0.5, -0.25, -1, 0.125);
const read = async (audio: AudioInput, rate = 8000) =>
  concatenate(Float32Array, await collect(readAudio(audio, rate)));
const data = (bytes: ArrayBufferView) =>
  riffChunk('data', Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
const integers = (bytes: number) =>
  Buffer.concat(
    Array.from(SAMPLES, (sample) => {
      const buffer = Buffer.alloc(bytes);
      buffer.writeIntLE(sample * 2 ** (8 * bytes - 1), 0, bytes);
      return buffer;
    }),
  );
const sphere = (fields: string, body: Buffer) =>
  Buffer.concat([
    Buffer.from(`NIST_1A\n   1024\nsample_rate -i 8000\n${fields}\nend_head\n`.padEnd(1024)),
    body,
  ]);
const withLength = (length: number) => {
  const wav = toWav(SAMPLES);
  wav.writeUInt32LE(length, 40);
  return wav;
};

test.each<[string, Buffer]>([
  [
    '8 bits',
    riff(
      formatChunk(1, 8, 1, 8000),
      data(Uint8Array.from(SAMPLES, (sample) => 128 + 128 * sample)),
    ),
  ],
  ['16 bits', toWav(SAMPLES)],
  ['24 bits', riff(formatChunk(1, 24, 1, 8000), data(integers(3)))],
  ['32 bits', riff(formatChunk(1, 32, 1, 8000), data(integers(4)))],
  ['doubles', riff(formatChunk(3, 64, 1, 8000), data(Float64Array.from(SAMPLES)))],
  [
    'extensible floats',
    riff(formatChunk(0xfffe, 32, 1, 8000, [22, 32, 0, 0, 3, 0]), data(SAMPLES)),
  ],
  [
    'two channels',
    riff(
      formatChunk(3, 32, 2, 8000),
      data(Float32Array.from([...SAMPLES].flatMap((sample) => [2 * sample, 0]))),
    ),
  ],
  [
    'other chunks',
    riff(
      riffChunk('JUNK', Buffer.alloc(3)),
      formatChunk(1, 16, 1, 8000),
      data(integers(2)),
      riffChunk('LIST', Buffer.alloc(8, 9)),
    ),
  ],
  ['no length', withLength(0)],
  ['an endless length', withLength(0xffffffff)],
  ['big-endian SPHERE', sphere('sample_byte_format -s2 10', pcm16(SAMPLES).swap16())],
])('reads %s, whole or a byte at a time', async (_, bytes) => {
  expect([...(await read(bytes))]).toEqual([...SAMPLES]);
  expect([
    ...(await read({ name: 'slow', open: () => Array.from(bytes, (byte) => Uint8Array.of(byte)) })),
  ]).toEqual([...SAMPLES]);
});

test("G.711's smallest and largest codes", async () => {
  const decode = async (tag: number, codes: number[]) =>
    Array.from(
      await read(riff(formatChunk(tag, 8, 1, 8000), data(Uint8Array.from(codes)))),
      (sample) => sample * 2 ** 15,
    );
  expect(await decode(6, [0xd5, 0x55, 0xaa, 0x2a])).toEqual([8, -8, 32256, -32256]);
  expect(await decode(7, [0xff, 0xfe, 0x80, 0x00])).toEqual([0, 8, 32124, -32124]);
});

test.each<[Buffer, RegExp]>([
  [Buffer.alloc(0), /it is empty/],
  [Buffer.from('OggS and then some more'), /not WAV, FLAC, MP3 or SPHERE.*ffmpeg/],
  [toWav(SAMPLES).subarray(0, 30), /ends before any audio/],
  [riff(formatChunk(0x11, 8, 1, 8000), data(SAMPLES)), /compressed WAV/],
  [riff(formatChunk(1, 16, 0, 8000), data(SAMPLES)), /0 channels/],
  [toWav(SAMPLES, 1), /sample rate of 1;/],
  [sphere('sample_coding -s26 pcm,embedded-shorten-v2.00', pcm16(SAMPLES)), /sph2pipe/],
])('refuses what it cannot read (%#)', async (bytes, cause) => {
  await expect(read(bytes)).rejects.toThrow(cause);
});

describe.each([8000, 22050, 44100, 48000, 15999])('from %i Hz to 16,000', (rate) => {
  const tone = (hertz: number, at: number) =>
    new Float32Array(at).map((_, index) => 0.5 * Math.sin((2 * Math.PI * hertz * index) / at));
  const worst = (actual: Float32Array, expected: Float32Array) =>
    actual
      .subarray(200, -200)
      .reduce((most, sample, at) => Math.max(most, Math.abs(sample - expected[at + 200])), 0);

  test('a tone near the top of the band keeps its level and its phase', async () => {
    const hertz = 0.43 * Math.min(rate, 16000);
    const resampled = await read(toWav(tone(hertz, rate), rate), 16000);
    expect(resampled).toHaveLength(16000);
    expect(worst(resampled, tone(hertz, 16000))).toBeLessThan(0.005);
  });

  if (rate > 20000) {
    test('a tone above the band is gone', async () => {
      expect(
        worst(await read(toWav(tone(8600, rate), rate), 16000), new Float32Array(16000)),
      ).toBeLessThan(0.001);
    });
  }
});

test.each([
  ['WAV', toWav(SAMPLES)],
  [
    'SPHERE',
    sphere('channel_count -i 1\nsample_n_bytes -i 2\nsample_byte_format -s2 01', pcm16(SAMPLES)),
  ],
])('a damaged %s file is refused, or gives finite samples', (_, whole) =>
  fuzz(whole, async (bytes) => {
    expect((await read(bytes)).every(Number.isFinite)).toBe(true);
  }),
);
