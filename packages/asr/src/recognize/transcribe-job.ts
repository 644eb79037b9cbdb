import type { Job } from '@noisy-channel/core';
import { asMatrix } from '../math/matrix.js';
import type { SearchSettings } from '../search/options.js';
import { Decoder, type RecognizerData } from './decoder.js';
import type { Piece } from './pieces.js';
import type { Recognition } from './recognition.js';

/** Batches of pieces. Their cepstra share one array, which crosses to a thread faster than many. */
export interface AudioShard {
  values: Float32Array;
  batches: (Omit<Piece, 'cepstra'> & { offset: number; length: number })[][];
}

interface Transcription {
  /** Tells a thread that it has seen this recogniser before. */
  id: string;
  data: RecognizerData;
  settings: SearchSettings;
}

/** A decoder fills tables as it goes. They change no result, but are worth keeping between shards. */
let latest: { id: string; decoder: Decoder; expiry: NodeJS.Timeout } | undefined;

/** A thread is not told when a transcription ends. */
const IDLE_MS = 5000;

function decoderFor({ id, data }: Transcription): Decoder {
  return latest?.id === id ? latest.decoder : new Decoder(data);
}

function keep(id: string, decoder: Decoder): void {
  clearTimeout(latest?.expiry);
  latest = { id, decoder, expiry: setTimeout(() => (latest = undefined), IDLE_MS).unref() };
}

export const transcribeJob: Job<{
  shard: AudioShard;
  parameters: Transcription;
  output: Recognition[];
}> = {
  name: 'asr/transcribe',
  label: () => 'recognising',
  map({ values, batches }, parameters) {
    const decoder = decoderFor(parameters);
    const { cepstra: columns } = decoder.model.acoustics.pipeline.frontEnd;
    const output = batches.flatMap((batch) => {
      const pieces = batch.map(({ offset, length, start, isLast }) => ({
        start,
        isLast,
        cepstra: asMatrix(values.subarray(offset, offset + length), columns),
      }));
      return decoder.decode(pieces, parameters.settings);
    });
    keep(parameters.id, decoder);
    return { output };
  },
};
