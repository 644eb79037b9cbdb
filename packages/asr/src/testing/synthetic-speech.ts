import { Random } from '@noisy-channel/core';
import type { Utterance } from '../data/utterance.js';

export const RATE = 8000;

/** A made-up language in which each phone is two tones. */
const TONES: Record<string, number[]> = {
  a: [700, 1200],
  i: [300, 2400],
  u: [350, 800],
  s: [2800, 3400],
  k: [1600, 2000],
};
export const WORDS: Record<string, string> = {
  ask: 'a s k',
  ski: 's k i',
  kua: 'k u a',
  us: 'u s',
  ai: 'a i',
};
export const LEXICON: string[] = Object.entries(WORDS).map(([word, phones]) => `${word} ${phones}`);

export interface Spoken {
  samples: Float32Array;
  /** Each word's start and end in seconds. */
  times: number[][];
}

export function speak(words: readonly string[], random: Random, pause: number = 0.15): Spoken {
  const samples: number[] = [];
  const add = (seconds: number, tones: number[]) => {
    const pitch = 0.95 + 0.1 * random.next();
    for (let at = 0; at < seconds * RATE; at++) {
      const voice = tones.reduce(
        (sum, hertz) => sum + Math.sin((2 * Math.PI * pitch * hertz * at) / RATE),
        0,
      );
      samples.push(Math.round(4000 * voice + 200 * (random.next() - 0.5)) / 2 ** 15);
    }
  };
  add(0.2, []);
  const times = words.map((word) => {
    const start = samples.length / RATE;
    for (const phone of WORDS[word].split(' ')) add(0.08 + 0.06 * random.next(), TONES[phone]);
    const end = samples.length / RATE;
    add(pause * (0.5 + random.next()), []);
    return [start, end];
  });
  add(0.1, []);
  return { samples: Float32Array.from(samples), times };
}

export function someWords(count: number, random: Random): string[] {
  const words = Object.keys(WORDS);
  return Array.from({ length: count }, () => words[random.below(words.length)]);
}

export function riffChunk(name: string, body: Buffer): Buffer {
  const header = Buffer.alloc(8, name);
  header.writeUInt32LE(body.length, 4);
  return Buffer.concat([header, body, Buffer.alloc(body.length % 2)]);
}

export function formatChunk(
  tag: number,
  bits: number,
  channels: number,
  rate: number,
  extension: number[] = [],
): Buffer {
  const block = (channels * bits) / 8;
  const rates = new Uint16Array(Uint32Array.of(rate, rate * block).buffer);
  return riffChunk(
    'fmt ',
    Buffer.from(Uint16Array.of(tag, channels, ...rates, block, bits, ...extension).buffer),
  );
}

export function riff(...chunks: Buffer[]): Buffer {
  return riffChunk('RIFF', Buffer.concat([Buffer.from('WAVE'), ...chunks]));
}

export function pcm16(samples: Float32Array): Buffer {
  return Buffer.from(
    Int16Array.from(samples, (sample) => Math.min(32767, Math.round(sample * 2 ** 15))).buffer,
  );
}

export function toWav(samples: Float32Array, rate: number = RATE): Buffer {
  return riff(formatChunk(1, 16, 1, rate), riffChunk('data', pcm16(samples)));
}

export function makeCorpus(
  count: number,
  seed: number,
): (Utterance & { audio: Buffer; words: string[] })[] {
  const random = new Random(seed);
  return Array.from({ length: count }, (_, index) => {
    const words = someWords(2 + random.below(3), random);
    return {
      id: `utt-${index}`,
      speaker: `speaker-${index % 4}`,
      words,
      audio: toWav(speak(words, random).samples),
    };
  });
}
