import { ByteReader, type AudioInput } from './byte-reader.js';
import { decodeFlac, decodeMp3 } from './compressed.js';
import { CONVERT_ADVICE, type Samples } from './pcm.js';
import { checkSampleRate, Resampler } from './resampler.js';
import { decodeSphere } from './sphere.js';
import { decodeWav } from './wav.js';

const ID3_HEADER_BYTES = 10;

/** An ID3 tag's length is in four bytes of seven bits, and leaves out its header and footer. */
function tagLength(header: Buffer): number {
  const body = header.subarray(6, 10).reduce((length, byte) => length * 128 + (byte & 127), 0);
  return body + ID3_HEADER_BYTES * (header[5] & 0x10 ? 2 : 1);
}

/** Goes by the content, since corpora such as TIMIT call their SPHERE files `.wav`. */
async function chooseDecoder(reader: ByteReader): Promise<AsyncGenerator<Samples>> {
  let head = await reader.peek(12);
  let tagged = false;
  for (; head.toString('latin1', 0, 3) === 'ID3'; tagged = true) {
    await reader.skip(tagLength(head));
    head = await reader.peek(12);
  }
  const magic = head.toString('latin1');
  if (/^(RIFF|RIFX|RF64|BW64).{4}WAVE/s.test(magic)) return decodeWav(reader);
  if (magic.startsWith('NIST_1A')) return decodeSphere(reader);
  if (magic.startsWith('fLaC')) return decodeFlac(reader);
  // Eleven set bits start an MPEG frame; a layer of 0 would be AAC.
  const isMpeg = head[0] === 0xff && head[1] >= 0xe0 && (head[1] & 6) !== 0;
  if (isMpeg || tagged) return decodeMp3(reader);
  throw reader.error(
    head.length === 0
      ? 'it is empty.'
      : `it is not WAV, FLAC, MP3 or SPHERE audio. ${CONVERT_ADVICE}`,
  );
}

/** Streams a recording in one channel at its own rate. */
export async function* decodeAudio(input: AudioInput): AsyncGenerator<Samples> {
  const reader = new ByteReader(input);
  try {
    for await (const piece of await chooseDecoder(reader)) {
      checkSampleRate(piece.sampleRate, reader.name);
      yield piece;
    }
  } finally {
    await reader.close();
  }
}

/** A recording's own rate, unless it has no samples. */
export async function sampleRateOf(input: AudioInput): Promise<number | undefined> {
  for await (const { sampleRate } of decodeAudio(input)) return sampleRate;
  return undefined;
}

/**
 * Streams a recording in one channel at the given rate.
 * @param onRate Is told the recording's own rate.
 */
export async function* readAudio(
  input: AudioInput,
  sampleRate: number,
  onRate?: (sampleRate: number) => void,
): AsyncGenerator<Float32Array, void> {
  let resampler: Resampler | undefined;
  for await (const piece of decodeAudio(input)) {
    // Joined MP3 files may change their rate midway.
    if (resampler?.from !== piece.sampleRate) {
      if (resampler) yield resampler.finish();
      resampler = new Resampler(piece.sampleRate, sampleRate);
      onRate?.(piece.sampleRate);
    }
    yield resampler.push(piece.samples);
  }
  if (resampler) yield resampler.finish();
}
