import { onDemand, type Stored } from '@noisy-channel/core';
import type { Corpus } from './corpus.js';
import type { ParallelCorpus, ParallelShard } from './parallel-corpus.js';
import type { Sentences } from './sentences.js';

/** How to cut a corpus, in a job's own measure of work. Nothing here may depend on the machine. */
export interface ShardSize {
  /** Below this, a shard is not worth a task. */
  least: number;
  /** Above this, a shard would take too much memory or time. */
  most: number;
  /** How many shards to aim for between those bounds: enough to balance a laptop's cores. */
  count?: number;
}

/** Cuts items into runs of about equal weight, each from `start` up to `end`. */
export function cutShards(
  items: number,
  weightOf: (index: number) => number,
  { least, most, count = 16 }: ShardSize,
): { start: number; end: number }[] {
  let total = 0;
  for (let index = 0; index < items; index++) total += weightOf(index);
  const shards = Math.max(1, Math.min(count, Math.floor(total / least)), Math.ceil(total / most));
  const ranges: { start: number; end: number }[] = [];
  for (let index = 0, start = 0, sum = 0; index < items; index++) {
    sum += weightOf(index);
    const full = ranges.length + 1 < shards && sum >= (total * (ranges.length + 1)) / shards;
    if (!full && index < items - 1) continue;
    ranges.push({ start, end: index + 1 });
    start = index + 1;
  }
  return ranges;
}

/** Shards weighed in tokens, counting one more for the end of each sentence. */
export function shardCorpus(corpus: Corpus, size: ShardSize): Stored<Sentences>[] {
  const { lengths } = corpus;
  return cutShards(lengths.length, (index) => lengths[index] + 1, size).map(({ start, end }) =>
    onDemand(() => corpus.slice(start, end)),
  );
}

/** Shards weighed by `weightOf`, by default the tokens of both sides. */
export function shardParallelCorpus(
  { source, target }: ParallelCorpus,
  size: ShardSize,
  weightOf: (sourceLength: number, targetLength: number) => number = (left, right) => left + right,
): Stored<ParallelShard>[] {
  const [sourceLengths, targetLengths] = [source.lengths, target.lengths];
  const weightAt = (index: number): number => weightOf(sourceLengths[index], targetLengths[index]);
  return cutShards(source.sentenceCount, weightAt, size).map(({ start, end }) =>
    onDemand(() => ({
      firstPair: start,
      source: source.slice(start, end),
      target: target.slice(start, end),
    })),
  );
}
