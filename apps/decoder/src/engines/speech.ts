import {
  prepareRecognizer,
  Recognizer,
  speechModelFromPart,
  type Recognition,
  type RecognitionStream,
  type RecognizerData,
  type SearchOptions,
} from '@noisy-channel/asr';
import { NoisyError } from '@noisy-channel/core';
import type { RecognizeResponse } from '@noisy-channel/rpc';
import type { ModelPart } from '@noisy-channel/schema';
import type { Engine, StreamedAudio } from '../methods.js';
import { searchOptions, toFeatures } from './search.js';

/** A small compressed file can hold days of audio. */
const MAX_FILE_SECONDS = 3600;
const MAX_STREAM_SECONDS = 8 * 3600;
const MAX_BEAM = 1000;

/** Builds the search network once, for all threads. */
export function prepare(root: ModelPart): RecognizerData {
  return prepareRecognizer(speechModelFromPart(root));
}

function optionsOf(request: Parameters<typeof searchOptions>[0]): SearchOptions {
  if (request.beam > MAX_BEAM)
    throw new NoisyError('limit', `the beam must be at most ${MAX_BEAM}.`);
  return searchOptions(request);
}

function toResponse({ alternatives, optimal }: Recognition): RecognizeResponse {
  const transcripts = alternatives.map(({ text, score, features, words }) => ({
    text,
    score,
    features: toFeatures(features),
    words,
    optimal,
  }));
  return { transcripts, partial: false };
}

class Session {
  /** That of the step under way. */
  shouldStop: () => boolean = () => false;
  readonly stream: RecognitionStream;
  /** A message may end in the middle of a sample. */
  private oddByte: Uint8Array = new Uint8Array(0);

  constructor(recognizer: Recognizer, request: StreamedAudio) {
    const options = {
      ...optionsOf(request),
      maxSeconds: MAX_STREAM_SECONDS,
      shouldStop: () => this.shouldStop(),
    };
    this.stream = recognizer.stream(request.sampleRate, options);
  }

  push(samples: Uint8Array): void {
    const bytes = Buffer.concat([this.oddByte, samples]);
    const count = bytes.length >> 1;
    this.oddByte = Uint8Array.from(bytes.subarray(2 * count));
    this.stream.push(new Float32Array(count).map((_, at) => bytes.readInt16LE(2 * at) / 2 ** 15));
  }
}

export function createEngine(root: ModelPart): Engine {
  const recognizer = new Recognizer('network' in root ? (root as RecognizerData) : prepare(root));
  const sessions = new Map<number, Session>();
  return {
    async Recognize(request, shouldStop) {
      const options = { ...optionsOf(request), maxSeconds: MAX_FILE_SECONDS, shouldStop };
      return toResponse(await recognizer.recognize(request.audio, options));
    },
    RecognizeStream(request, shouldStop) {
      const { session: id, step } = request;
      if (step === 'start') sessions.set(id, new Session(recognizer, request));
      const session = sessions.get(id);
      if (step === 'finish' || step === 'abandon') sessions.delete(id);
      if (!session || step === 'abandon') return { transcripts: [], partial: true };
      session.shouldStop = shouldStop;
      if (step === 'finish') return toResponse(session.stream.finish());
      session.push(request.samples);
      const text = step === 'more' ? session.stream.partial() : '';
      return {
        transcripts: [{ text, score: 0, features: [], words: [], optimal: false }],
        partial: true,
      };
    },
  };
}
