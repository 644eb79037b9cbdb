import { createHash } from 'node:crypto';
import {
  bytesOf,
  concatenate,
  NoisyError,
  releaseAll,
  type Runner,
  type Stored,
} from '@noisy-channel/core';
import type { FrontEnd } from '@noisy-channel/schema/asr/v1/model';
import { buildGraphs, pronounceAll } from '../align/transcript-graph.js';
import { Batcher, framesIn } from '../data/batcher.js';
import { CepstraReader } from '../data/read-cepstra.js';
import type { Transcribed } from '../data/transcripts.js';
import { compareText, groupBySpeaker } from '../data/utterance.js';
import { Mfcc, secondsPerFrame } from '../features/mfcc.js';
import { measureMoments, type Moments } from '../features/moments.js';
import { FeaturePipeline } from '../features/pipeline.js';
import type { Pronouncer } from '../lexicon/pronouncer.js';
import { asMatrix, type Matrix } from '../math/matrix.js';
import type { OnWarning } from '../messages.js';
import type { Speech } from './shard.js';
import { assignRoles, ROLES, type Role } from './roles.js';
import type { StoredSpeech } from './training-set.js';

const MAX_TRAINING_SECONDS = 600;

/** How many shards would hold all the speech: enough to keep threads busy, each with enough frames to outweigh its statistics. */
const SHARDS: Record<Role, number> = { trial: 7, 'held-out': 28, rest: 7, copy: 4 };
const LEAST_SHARD_FRAMES = 5000;
const MOST_SHARD_FRAMES = 120_000;

/** Up to two hours of speech are joined by a slower and a faster copy (Ko et al. 2015). */
const STRETCHES = [1.1, 0.9];
const MOST_FRAMES_TO_COPY = 720_000;

interface Piece {
  utterance: Transcribed;
  cepstra: Matrix;
}

interface Batch {
  speaker: number;
  utterances: Transcribed[];
  lengths: number[];
  frames: number;
  moments: Moments;
  cepstra: Stored<Float32Array>;
}

export interface LoadOptions {
  frontEnd: FrontEnd;
  byUtterance: boolean;
  pronouncer: Pronouncer;
  runner: Runner;
  onWarning?: OnWarning;
}

export interface LoadedSpeech {
  shards: StoredSpeech[];
  pipeline: FeaturePipeline;
  /** In the order of the shards. */
  utterances: Transcribed[];
  /** Of the cepstra and the transcripts. */
  hash: string;
}

function checkLength({ utterance, cepstra }: Piece, frontEnd: FrontEnd): void {
  if (cepstra.rows * secondsPerFrame(frontEnd) <= MAX_TRAINING_SECONDS) return;
  throw new NoisyError(
    'limit',
    `${utterance.id} is longer than the ${MAX_TRAINING_SECONDS / 60} minutes that training takes in one piece. Cut it into sentences, or list them in a segments file.`,
  );
}

async function* readBatches(
  utterances: readonly Transcribed[],
  stretch: number,
  options: LoadOptions,
): AsyncGenerator<[speaker: number, pieces: Piece[]]> {
  const reader = new CepstraReader(new Mfcc(options.frontEnd), stretch);
  const speakers = groupBySpeaker(utterances.toSorted((a, b) => compareText(a.id, b.id)));
  for (const [speaker, own] of speakers.entries()) {
    const batcher = new Batcher<Piece>(options.byUtterance);
    for await (const [utterance, cepstra] of reader.whole(own)) {
      if (stretch === 1) checkLength({ utterance, cepstra }, options.frontEnd);
      if (cepstra.rows === 0) continue;
      for (const pieces of batcher.add({ utterance, cepstra })) yield [speaker, pieces];
    }
    for (const pieces of batcher.finish()) yield [speaker, pieces];
  }
  if (stretch === 1) reader.report(options.onWarning);
}

function cutShards(batches: readonly Batch[], wanted: number): Batch[][] {
  const size = Math.min(Math.max(wanted, LEAST_SHARD_FRAMES), MOST_SHARD_FRAMES);
  const shards: Batch[][] = [];
  let frames = Infinity;
  for (const batch of batches) {
    if (frames >= size) {
      shards.push([]);
      frames = 0;
    }
    shards[shards.length - 1].push(batch);
    frames += batch.frames;
  }
  return shards;
}

function offsetsOf(lengths: readonly number[]): Int32Array {
  const offsets = new Int32Array(lengths.length + 1);
  lengths.forEach((length, index) => (offsets[index + 1] = offsets[index] + length));
  return offsets;
}

function toSpeech(
  batches: readonly Batch[],
  isCopy: boolean,
  { frontEnd, pronouncer }: LoadOptions,
): Speech {
  const cepstra = concatenate(
    Float32Array,
    batches.map((batch) => batch.cepstra.load()),
  );
  releaseAll(batches.map((batch) => batch.cepstra));
  const utterances = batches.flatMap((batch) => batch.utterances);
  return {
    isCopy,
    cepstra: asMatrix(cepstra, frontEnd.cepstra),
    firstFrame: offsetsOf(batches.flatMap(({ lengths }) => lengths)),
    firstUtterance: offsetsOf(batches.map(({ lengths }) => lengths.length)),
    moments: batches.map(({ moments }) => moments),
    transcripts: utterances.map(({ words }) => words),
    graphs: buildGraphs(utterances.map(({ words }) => pronounceAll(pronouncer, words))),
  };
}

async function storeBatches(
  utterances: readonly Transcribed[],
  stretch: number,
  options: LoadOptions,
): Promise<Batch[]> {
  const batches: Batch[] = [];
  for await (const [speaker, pieces] of readBatches(utterances, stretch, options)) {
    const matrices = pieces.map(({ cepstra }) => cepstra);
    batches.push({
      speaker,
      utterances: pieces.map(({ utterance }) => utterance),
      lengths: matrices.map(({ rows }) => rows),
      frames: framesIn(pieces),
      moments: measureMoments(matrices, options.frontEnd.cepstra),
      cepstra: options.runner.store.put(
        concatenate(
          Float32Array,
          matrices.map(({ values }) => values),
        ),
      ),
    });
  }
  return batches;
}

function hashOf(batches: readonly Batch[]): string {
  const hash = createHash('sha256');
  for (const { cepstra, utterances } of batches) {
    hash
      .update(bytesOf(cepstra.load()))
      .update(JSON.stringify(utterances.map(({ words }) => words)));
  }
  return hash.digest('hex');
}

/** Turns the audio into shards of cepstra, with the graphs of their transcripts. */
export async function loadSpeech(
  utterances: readonly Transcribed[],
  options: LoadOptions,
): Promise<LoadedSpeech> {
  const { frontEnd, byUtterance, runner } = options;
  const batches = await storeBatches(utterances, 1, options);
  if (batches.every(({ moments }) => moments.loudFrames === 0)) {
    throw new NoisyError(
      'bad-input',
      'the recordings hold nothing but silence. Check that they play.',
    );
  }
  const hash = hashOf(batches);
  const frames = batches.reduce((sum, batch) => sum + batch.frames, 0);
  const shardsOf = (own: readonly Batch[], role: Role): StoredSpeech[] =>
    cutShards(own, frames / SHARDS[role]).map((some) => ({
      role,
      lengths: some.flatMap(({ lengths }) => lengths),
      speech: runner.store.put(toSpeech(some, role === 'copy', options)),
    }));
  const roles = assignRoles(batches);
  const byRole = ROLES.map((role) => batches.filter((_, at) => roles[at] === role));
  const shards = ROLES.flatMap((role, at) => shardsOf(byRole[at], role));
  for (const stretch of frames <= MOST_FRAMES_TO_COPY ? STRETCHES : []) {
    shards.push(...shardsOf(await storeBatches(utterances, stretch, options), 'copy'));
  }
  return {
    shards,
    pipeline: FeaturePipeline.learn(
      frontEnd,
      byUtterance,
      batches.map(({ moments }) => moments),
    ),
    utterances: byRole.flat().flatMap((batch) => batch.utterances),
    hash,
  };
}
