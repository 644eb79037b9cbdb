import type { ByteReader } from './byte-reader.js';
import type { Samples } from './pcm.js';

interface Decoded {
  channelData: Float32Array[];
  samplesDecoded: number;
  sampleRate: number;
  errors: readonly unknown[];
}

interface Decoder {
  ready: Promise<void>;
  decode(bytes: Uint8Array): Decoded | Promise<Decoded>;
  flush?(): Promise<Decoded>;
  free(): void;
}

/** Silence compresses a thousandfold, so small pieces are what bounds the decoded size. */
const PIECE_BYTES = 2 ** 14;

function mixDown({ channelData, samplesDecoded }: Decoded): Float32Array {
  const samples = new Float32Array(samplesDecoded);
  for (const channel of channelData) {
    for (let at = 0; at < samples.length; at++) samples[at] += channel[at] / channelData.length;
  }
  return samples;
}

async function* decodedPieces(reader: ByteReader, decoder: Decoder): AsyncGenerator<Decoded> {
  await decoder.ready;
  try {
    for await (const bytes of reader.pieces()) {
      for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
        yield await decoder.decode(bytes.subarray(at, at + PIECE_BYTES));
      }
    }
    if (decoder.flush) yield await decoder.flush();
  } finally {
    decoder.free();
  }
}

async function* decodeWith(
  reader: ByteReader,
  format: string,
  decoder: Decoder,
): AsyncGenerator<Samples> {
  const damaged = (): Error => reader.error(`its ${format} data is damaged. Copy it again.`);
  let empty = true;
  for await (const decoded of decodedPieces(reader, decoder)) {
    if (decoded.errors.length > 0) throw damaged();
    if (decoded.samplesDecoded === 0) continue;
    empty = false;
    yield { sampleRate: decoded.sampleRate, samples: mixDown(decoded) };
  }
  if (empty) throw damaged();
}

export async function* decodeFlac(reader: ByteReader): AsyncGenerator<Samples> {
  const { FLACDecoder } = await import('@wasm-audio-decoders/flac');
  yield* decodeWith(reader, 'FLAC', new FLACDecoder());
}

export async function* decodeMp3(reader: ByteReader): AsyncGenerator<Samples> {
  const { MPEGDecoder } = await import('mpg123-decoder');
  yield* decodeWith(reader, 'MP3', new MPEGDecoder());
}
