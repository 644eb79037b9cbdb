import { NoisyError, type Runner, type Stored } from '@noisy-channel/core';
import { shardCorpus, type Corpus, type Vocabulary } from '@noisy-channel/corpus';
import { MAX_KERNEL_BYTES } from '../kernel.js';
import { usesContinuations } from '../smoothing/methods.js';
import type { CountLevel, Section } from '../tables/section.js';

import { countJob } from './count-job.js';
import type { Settings } from './options.js';
import { partition, type Partitioning } from './partitioning.js';
import { mappingBetween, type WordMapping } from '../stream.js';
import { tallyJob, type Tally } from './tally-job.js';

/** Counts are 32-bit integers. */
const MAX_TOKENS = 2 ** 31 - 1;

/** The most memory that a token of a section takes for each order, scratch space included. */
const BYTES_PER_TOKEN_AND_ORDER = 64;
/** Sections that fit in the processor's cache are sorted fastest. */
const BEST_SECTION_TOKENS = 2 ** 17;
/** Every shard sends a piece to every section, so larger texts get larger sections. */
const MOST_SECTIONS_WANTED = 256;
/** The words in all the windows of a shard. */
const SHARD_WORDS = 2 ** 22;

export interface Counts {
  sections: Stored<Section<CountLevel>>[];
  partitioning: Partitioning;
  tally: Tally;
  /** How often `<s>` or `</s>` stands inside a sentence. */
  strayMarkers: number;
}

export async function countNgrams(
  runner: Runner,
  corpus: Corpus,
  vocabulary: Vocabulary,
  settings: Settings,
): Promise<Counts> {
  const tokens = corpus.tokenCount + corpus.sentenceCount;
  if (tokens > MAX_TOKENS) {
    const problem = `${corpus.name} has ${tokens} tokens, more than the limit of ${MAX_TOKENS}`;
    throw new NoisyError('limit', `${problem}. Train on parts of it and mix the models.`);
  }
  // Unigram counts are sums of bigram counts.
  const order = Math.max(settings.order, 2);
  const wanted = Math.max(BEST_SECTION_TOKENS, tokens / MOST_SECTIONS_WANTED);
  const affordable =
    Math.min(runner.taskMemory, MAX_KERNEL_BYTES / 2) / (BYTES_PER_TOKEN_AND_ORDER * order);
  const capacity = Math.ceil(Math.min(tokens, wanted, affordable));
  const mapping = mappingBetween(corpus.vocabulary, vocabulary);
  const shards = shardCorpus(corpus, { least: 2 ** 17, most: SHARD_WORDS / order });
  const frequencies = contextFrequencies(corpus, mapping, vocabulary.size);
  const partitioning = await partition(runner, shards, mapping, frequencies, {
    capacity,
    splittable: order > 2,
  });
  const counted = await runner.run(countJob, shards, { order, mapping, partitioning, capacity });
  const tallied = await runner.run(tallyJob, counted.totals, {
    order: settings.order,
    wordCount: vocabulary.size,
    continuations: usesContinuations(settings.smoothing),
    splitWords: partitioning.splitWords,
  });
  const tally = tallied.totals[0].load();
  const { unknown } = mapping.markers;
  const strayMarkers = tally.unigrams.counts[unknown] - frequencies[unknown];
  return { sections: counted.totals, partitioning, tally, strayMarkers };
}

function contextFrequencies(
  corpus: Corpus,
  { ids, markers }: WordMapping,
  wordCount: number,
): Float64Array {
  const frequencies = new Float64Array(wordCount);
  corpus.wordCounts.forEach((count, word) => (frequencies[ids[word]] += count));
  frequencies[markers.begin] = corpus.sentenceCount;
  frequencies[markers.end] = 0;
  return frequencies;
}
