import { NoisyError } from '@noisy-channel/core';
import type { AudioInput } from '../audio/byte-reader.js';
import { readAudio } from '../audio/read-audio.js';
import { checkSampleRate, Resampler } from '../audio/resampler.js';
import { Mfcc, MfccStream } from '../features/mfcc.js';
import { settingsOf, type SearchOptions, type SearchSettings } from '../search/options.js';
import { Decoder, type RecognizerData } from './decoder.js';
import { Cutter, type Piece } from './pieces.js';
import { Preview } from './preview.js';
import { joinRecognitions, joinTexts, type Recognition } from './recognition.js';

export interface RecognizeOptions extends SearchOptions {
  /** Longer audio is refused. By default there is no limit. */
  maxSeconds?: number;
}

/** One utterance that arrives as samples. Its result is that of a file with the same samples. */
export class RecognitionStream {
  private readonly resampler: Resampler;
  private readonly cepstra: MfccStream;
  private readonly cutter: Cutter;
  private readonly finished: Recognition[] = [];
  private preview: Preview | undefined;
  private samples: number = 0;

  constructor(
    private readonly decoder: Decoder,
    mfcc: Mfcc,
    sampleRate: number,
    private readonly settings: SearchSettings,
    private readonly maxSeconds: number,
  ) {
    checkSampleRate(sampleRate, 'the stream');
    this.resampler = new Resampler(sampleRate, mfcc.frontEnd.sampleRate);
    this.cepstra = new MfccStream(mfcc);
    this.cutter = new Cutter(mfcc.frontEnd.cepstra, decoder.model.acoustics.pipeline.byUtterance);
  }

  /** Takes samples of one channel, with full scale at 1. Every two minutes or so, it searches them. */
  push(samples: Float32Array): void {
    this.samples += samples.length;
    if (this.samples > this.maxSeconds * this.resampler.from) {
      throw new NoisyError(
        'limit',
        `the audio is longer than the limit of ${this.maxSeconds} seconds. Send it in parts.`,
      );
    }
    this.take(this.resampler.push(samples));
  }

  /** The words so far. Those of the last few minutes are a first guess, and may still change. */
  partial(): string {
    const { cutter, finished } = this;
    this.preview ??= new Preview(this.decoder, this.settings);
    return joinTexts([
      ...finished.map(({ text }) => text),
      ...this.preview.textsOf(cutter.waiting, cutter.open),
    ]);
  }

  finish(): Recognition {
    this.take(this.resampler.finish());
    this.decode([...this.cutter.endUtterance(), ...this.cutter.endSpeaker()]);
    return joinRecognitions(this.finished, this.settings.nbest);
  }

  private take(samples: Float32Array): void {
    this.decode(this.cutter.push(this.cepstra.push(samples)));
  }

  private decode(batches: readonly Piece[][]): void {
    for (const batch of batches) this.finished.push(...this.decoder.decode(batch, this.settings));
  }
}

/** Speech to text on the calling thread. Any number of them can share one {@link RecognizerData}. */
export class Recognizer {
  /** The rate to which all audio is brought. */
  readonly sampleRate: number;
  private readonly decoder: Decoder;
  private readonly mfcc: Mfcc;

  constructor(data: RecognizerData) {
    this.decoder = new Decoder(data);
    this.mfcc = new Mfcc(this.decoder.model.acoustics.pipeline.frontEnd);
    this.sampleRate = this.mfcc.frontEnd.sampleRate;
  }

  /** Recognises a file, given by its path or its bytes, in memory that its length does not affect. */
  async recognize(audio: AudioInput, options: RecognizeOptions = {}): Promise<Recognition> {
    const stream = this.stream(this.sampleRate, options);
    for await (const samples of readAudio(audio, this.sampleRate)) {
      if (options.shouldStop?.()) return { ...stream.finish(), optimal: false };
      stream.push(samples);
    }
    return stream.finish();
  }

  /** Several streams may be open at once. */
  stream(sampleRate: number, options: RecognizeOptions = {}): RecognitionStream {
    const { decoder, mfcc } = this;
    return new RecognitionStream(
      decoder,
      mfcc,
      sampleRate,
      settingsOf(options, decoder.model),
      options.maxSeconds ?? Infinity,
    );
  }
}
