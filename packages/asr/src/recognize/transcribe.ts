import { randomUUID } from 'node:crypto';
import { concatenate, onDemand, releaseAll, Runner } from '@noisy-channel/core';
import { framesIn } from '../data/batcher.js';
import { CepstraReader } from '../data/read-cepstra.js';
import { groupBySpeaker, type Utterance } from '../data/utterance.js';
import { Mfcc } from '../features/mfcc.js';
import type { FeaturePipeline } from '../features/pipeline.js';
import type { OnWarning } from '../messages.js';
import { speechModelFromPart } from '../model/speech-model.js';
import { settingsOf, type SearchOptions } from '../search/options.js';
import type { RecognizerData } from './decoder.js';
import { Cutter, type Piece } from './pieces.js';
import { joinRecognitions, type Recognition } from './recognition.js';
import { transcribeJob, type AudioShard } from './transcribe-job.js';

export interface TranscribeOptions extends Omit<SearchOptions, 'shouldStop'> {
  runner?: Runner;
  onWarning?: OnWarning;
}

const SHARD_FRAMES = 3000;
/** Two waves of shards are in memory at a time: one is read while the other is searched. */
const WAVE_SHARDS = 16;

async function* readBatches(
  speakers: readonly Utterance[][],
  { frontEnd, byUtterance }: FeaturePipeline,
  onWarning: OnWarning | undefined,
): AsyncGenerator<Piece[]> {
  const reader = new CepstraReader(new Mfcc(frontEnd));
  for (const utterances of speakers) {
    const cutter = new Cutter(frontEnd.cepstra, byUtterance);
    for await (const [, chunks] of reader.stream(utterances)) {
      for await (const cepstra of chunks) yield* cutter.push(cepstra);
      yield* cutter.endUtterance();
    }
    yield* cutter.endSpeaker();
  }
  reader.report(onWarning);
}

function toShard(batches: readonly Piece[][]): AudioShard {
  let end = 0;
  return {
    values: concatenate(
      Float32Array,
      batches.flat().map(({ cepstra }) => cepstra.values),
    ),
    batches: batches.map((batch) =>
      batch.map(
        ({
          start,
          isLast,
          cepstra: {
            values: { length },
          },
        }) => ({ start, isLast, length, offset: (end += length) - length }),
      ),
    ),
  };
}

async function* inWaves(batches: AsyncIterable<Piece[]>): AsyncGenerator<AudioShard[]> {
  const wave: AudioShard[] = [];
  const open: Piece[][] = [];
  for await (const batch of batches) {
    open.push(batch);
    if (framesIn(open.flat()) >= SHARD_FRAMES) wave.push(toShard(open.splice(0)));
    if (wave.length === WAVE_SHARDS) yield wave.splice(0);
  }
  yield open.length > 0 ? [...wave, toShard(open)] : wave;
}

/** The results of `work` in order. It starts on each item before the one before it is done. */
async function* overlapped<Item, Result>(
  items: AsyncIterable<Item>,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const running: Promise<Result>[] = [];
  try {
    for await (const item of items) {
      const result = work(item);
      // A failure is thrown when its turn comes.
      result.catch(() => undefined);
      if (running.push(result) > 1) yield await running.splice(0, 1)[0];
    }
    for (const result of running) yield await result;
  } finally {
    await Promise.allSettled(running);
  }
}

/** Recognises utterances, each speaker's together, and gives the results in the order given. */
export async function* transcribe<U extends Utterance>(
  data: RecognizerData,
  utterances: readonly U[],
  { runner = new Runner(), onWarning, ...options }: TranscribeOptions = {},
): AsyncGenerator<[U, Recognition]> {
  const model = speechModelFromPart(data);
  const parameters = { id: randomUUID(), data, settings: settingsOf(options, model) };
  const search = async (wave: AudioShard[]): Promise<[Recognition, boolean][]> => {
    const { outputs } = await runner.run(
      transcribeJob,
      wave.map((shard) => onDemand(() => shard)),
      parameters,
    );
    const results = outputs.flatMap((output) => output.load());
    releaseAll(outputs);
    return wave
      .flatMap(({ batches }) => batches.flat())
      .map(({ isLast }, at) => [results[at], isLast]);
  };
  const speakers = groupBySpeaker(utterances);
  const readingOrder = speakers.flat();
  const done = new Map<U, Recognition>();
  const parts: Recognition[] = [];
  let [read, given] = [0, 0];
  for await (const results of overlapped(
    inWaves(readBatches(speakers, model.acoustics.pipeline, onWarning)),
    search,
  )) {
    for (const [part, isLast] of results) {
      parts.push(part);
      if (isLast)
        done.set(
          readingOrder[read++],
          joinRecognitions(parts.splice(0), parameters.settings.nbest),
        );
    }
    for (let next; (next = done.get(utterances[given])); done.delete(utterances[given++]))
      yield [utterances[given], next];
  }
}
