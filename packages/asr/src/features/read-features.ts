import type { AudioInput } from '../audio/byte-reader.js';
import { decodeAudio, readAudio } from '../audio/read-audio.js';
import { checkSampleRate } from '../audio/resampler.js';
import type { Matrix } from '../math/matrix.js';
import { addDerivatives, ContextStream } from './context.js';
import { defaultFrontEnd, Mfcc, MfccStream } from './mfcc.js';

/** Cepstra with their two derivatives, before normalisation, from samples that arrive in pieces. */
export class FeatureStream {
  private readonly cepstra: MfccStream;
  private readonly derivatives: ContextStream;

  constructor(sampleRate: number) {
    checkSampleRate(sampleRate, 'the stream');
    const frontEnd = defaultFrontEnd(sampleRate);
    this.cepstra = new MfccStream(new Mfcc(frontEnd));
    this.derivatives = new ContextStream(frontEnd.cepstra, addDerivatives);
  }

  /** The frames that these samples complete. Full scale is 1. */
  push(samples: Float32Array): Matrix {
    return this.derivatives.push(this.cepstra.push(samples));
  }

  /** The last few frames, which were waiting for their context. */
  finish(): Matrix {
    return this.derivatives.finish();
  }
}

/** Streams a recording's features, at its own sample rate unless another is given. */
export async function* readFeatures(
  input: AudioInput,
  sampleRate?: number,
): AsyncGenerator<Matrix> {
  let stream: FeatureStream | undefined;
  if (sampleRate === undefined) {
    for await (const piece of decodeAudio(input)) {
      yield (stream ??= new FeatureStream(piece.sampleRate)).push(piece.samples);
    }
  } else {
    stream = new FeatureStream(sampleRate);
    for await (const samples of readAudio(input, sampleRate)) yield stream.push(samples);
  }
  if (stream) yield stream.finish();
}
