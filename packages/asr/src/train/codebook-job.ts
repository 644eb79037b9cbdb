import { Random, type Job } from '@noisy-channel/core';
import type { ModelPart } from '@noisy-channel/schema';
import { pickColumns } from '../math/matrix.js';
import type { Codebook } from '../model/codebooks.js';
import { addRow, componentOf, splitLargest, toMixtures } from '../model/fit-mixtures.js';
import { Gaussians } from '../model/gaussians.js';
import type { Shard } from './shard.js';
import { SUMMING, toStatistics, type SumTypes } from './sums.js';
import type { TrainingSet } from './training-set.js';

const STREAM_COLUMNS = 4;
const MOST_CODE_WORDS = 64;
const FRAMES_PER_CODE_WORD = 400;
const ROUNDS_PER_DOUBLING = 2;
const LAST_ROUNDS = 3;
const LEAST_VARIANCE = 1e-4;

interface KMeans {
  streams: { columns: number[]; words: ModelPart }[];
  /** The size of the codebooks after each round that is still to come. */
  sizes: number[];
}

/** Moves each code word to the centre of its frames, and splits the fullest until there are `size`. */
function moveCentres(statistics: Float64Array, dimensions: number, size: number): Gaussians {
  const width = 1 + 2 * dimensions;
  const everything = new Float64Array(width);
  const clusters = Array.from({ length: statistics.length / width }, (_, word) => {
    addRow(everything, statistics, word);
    return componentOf(statistics.subarray(word * width, (word + 1) * width));
  }).filter(({ frames }) => frames > 0);
  for (const random = new Random(size); clusters.length < size;) splitLargest(clusters, random);
  // With equal weights and variances, the likeliest Gaussian is the nearest centre.
  const variance = componentOf(everything).variance.map((value) => Math.max(value, LEAST_VARIANCE));
  return new Gaussians(toMixtures([clusters.map(({ mean }) => ({ frames: 1, mean, variance }))]));
}

export const codebookJob: Job<SumTypes & { shard: Shard; parameters: KMeans }> = {
  name: 'asr/codebooks',
  label: ({ sizes }) => `k-means with ${sizes[0]} code words`,

  map({ features, isCopy }, { streams }) {
    if (isCopy) return {};
    const sums = streams.map(({ columns, words }) => {
      const accumulator = Gaussians.fromPart(words).accumulator(true);
      accumulator.load(pickColumns(features, columns));
      for (let frame = 0; frame < features.rows; frame++) accumulator.add(0, frame, 1);
      return accumulator.finish();
    });
    return { statistics: toStatistics(...sums) };
  },

  ...SUMMING,

  update({ streams, sizes: [size, ...sizes] }, [total]) {
    const moved = streams.map(({ columns }, stream) => ({
      columns,
      words: moveCentres(total.load()[stream], columns.length, size).toPart(),
    }));
    return { parameters: { streams: moved, sizes }, done: sizes.length === 0 };
  },
};

/**
 * Codebooks for a few cepstra at a time, for their derivatives likewise, and for the energy with
 * its own. Many small codebooks lose far less of a frame than a few large ones do.
 */
export async function trainCodebooks(set: TrainingSet, cepstra: number): Promise<Codebook[]> {
  const starts = [0, cepstra, 2 * cepstra];
  const streams = [starts];
  for (const start of starts) {
    for (let first = 1; first < cepstra; first += STREAM_COLUMNS) {
      const length = Math.min(STREAM_COLUMNS, cepstra - first);
      streams.push(Array.from({ length }, (_, at) => start + first + at));
    }
  }
  const most = Math.min(MOST_CODE_WORDS, Math.max(16, set.frames / FRAMES_PER_CODE_WORD));
  const sizes: number[] = [];
  for (let size = 2; size <= most; size *= 2) {
    sizes.push(
      ...Array<number>(ROUNDS_PER_DOUBLING + (2 * size > most ? LAST_ROUNDS : 0)).fill(size),
    );
  }
  const { parameters } = await set.run(codebookJob, {
    streams: streams.map((columns) => ({
      columns,
      words: Gaussians.flat(1, columns.length).toPart(),
    })),
    sizes,
  });
  return parameters.streams.map(({ columns, words }) => ({
    columns,
    words: Gaussians.fromPart(words),
  }));
}
