import type { ByteReader } from './byte-reader.js';

/** A stretch of audio in one channel, with full scale at 1. */
export interface Samples {
  sampleRate: number;
  samples: Float32Array;
}

export type Coding = 'signed' | 'unsigned' | 'float' | 'a-law' | 'mu-law';

export interface PcmFormat {
  coding: Coding;
  sampleBytes: number;
  littleEndian: boolean;
  channels: number;
  sampleRate: number;
}

export const CONVERT_ADVICE = 'Convert it first, as with: ffmpeg -i INPUT OUTPUT.wav';

const MAX_CHANNELS = 1024;

type SampleReader = (view: DataView, at: number, littleEndian: boolean) => number;

/** ITU-T G.711: a sign, three bits of exponent and four of mantissa, with every other bit inverted. */
function aLaw(view: DataView, at: number): number {
  const code = view.getUint8(at) ^ 0x55;
  const exponent = (code >> 4) & 7;
  const step = ((code & 15) << 4) + 8;
  const magnitude = exponent === 0 ? step : (step + 256) << (exponent - 1);
  return (code & 0x80 ? magnitude : -magnitude) / 2 ** 15;
}

function muLaw(view: DataView, at: number): number {
  const code = ~view.getUint8(at);
  const magnitude = ((((code & 15) << 3) + 132) << ((code >> 4) & 7)) - 132;
  return (code & 0x80 ? -magnitude : magnitude) / 2 ** 15;
}

function signed24(view: DataView, at: number, littleEndian: boolean): number {
  const high = view.getInt8(littleEndian ? at + 2 : at);
  return (high * 2 ** 16 + view.getUint16(littleEndian ? at : at + 1, littleEndian)) / 2 ** 23;
}

/** By coding and bytes for each sample. */
const READERS: Record<string, SampleReader | undefined> = {
  'unsigned 1': (view, at) => view.getUint8(at) / 2 ** 7 - 1,
  'signed 1': (view, at) => view.getInt8(at) / 2 ** 7,
  'signed 2': (view, at, littleEndian) => view.getInt16(at, littleEndian) / 2 ** 15,
  'signed 3': signed24,
  'signed 4': (view, at, littleEndian) => view.getInt32(at, littleEndian) / 2 ** 31,
  'float 4': (view, at, littleEndian) => view.getFloat32(at, littleEndian),
  'float 8': (view, at, littleEndian) => view.getFloat64(at, littleEndian),
  'a-law 1': aLaw,
  'mu-law 1': muLaw,
};

function mixDown(bytes: Buffer, format: PcmFormat, read: SampleReader): Float32Array {
  const { channels, sampleBytes, littleEndian } = format;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const samples = new Float32Array(bytes.length / (channels * sampleBytes));
  const share = 1 / channels;
  for (let channel = 0; channel < channels; channel++) {
    for (let index = 0; index < samples.length; index++) {
      samples[index] +=
        share * read(view, (index * channels + channel) * sampleBytes, littleEndian);
    }
  }
  return samples;
}

/** Decodes up to `byteCount` bytes of interleaved samples, averaging the channels. */
export async function* decodePcm(
  reader: ByteReader,
  format: PcmFormat,
  byteCount: number,
): AsyncGenerator<Samples> {
  const { coding, sampleBytes, channels, sampleRate } = format;
  const read = READERS[`${coding} ${sampleBytes}`];
  if (!read || !Number.isInteger(channels) || channels < 1 || channels > MAX_CHANNELS) {
    throw reader.error(
      `its header gives ${channels} channels of ${8 * sampleBytes}-bit ${coding} samples. ${CONVERT_ADVICE}`,
    );
  }
  for await (const bytes of reader.pieces(byteCount, channels * sampleBytes)) {
    yield { sampleRate, samples: mixDown(bytes, format, read) };
  }
}
