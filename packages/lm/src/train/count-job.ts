import type { Job } from '@noisy-channel/core';
import type { Sentences } from '@noisy-channel/corpus';
import type { CountLevel, Section } from '../tables/section.js';
import { countWindows } from './count-windows.js';
import { sectionOf, type Partitioning } from './partitioning.js';
import { trainingStream, type WordMapping } from '../stream.js';
import { WindowBuffer } from './window-buffer.js';

export interface CountParameters {
  /** At least 2. */
  order: number;
  mapping: WordMapping;
  partitioning: Partitioning;
  /** How many tokens a section is meant to have. */
  capacity: number;
}

interface Counting {
  shard: Sentences;
  parameters: CountParameters;
  /** For each token, its word and then its context from the newest word back. */
  statistics: Int32Array;
  total: Section<CountLevel>;
}

/** Counts the n-grams of every length from 2 up, into sections. */
export const countJob: Job<Counting> = {
  name: 'lm/count',
  label: () => 'counting n-grams',
  partitions: ({ partitioning }) => partitioning.splitWords.length,
  map: (shard, parameters) => ({ statistics: cutWindows(shard, parameters) }),
  reduce({ order, mapping, partitioning, capacity }, section) {
    const { byWord, splitWords } = partitioning;
    const { begin } = mapping.markers;
    const windows = new WindowBuffer(order, capacity, begin);
    return {
      add(more) {
        windows.add(more);
      },
      finish: () => ({
        levels: countWindows(windows, byWord.length),
        continued: splitWords[section] >= 0 && splitWords[section - 1] === splitWords[section],
      }),
    };
  },
};

/** The windows of each section. */
export function cutWindows(
  shard: Sentences,
  { order, mapping, partitioning }: Omit<CountParameters, 'capacity'>,
): (Int32Array | undefined)[] {
  const { begin } = mapping.markers;
  const stream = trainingStream(shard, mapping, order);
  const sections = new Int32Array(stream.length);
  const sizes = new Int32Array(partitioning.splitWords.length);
  for (let at = order; at < stream.length; at++) {
    if (stream[at] === begin) continue;
    sizes[(sections[at] = sectionOf(partitioning, stream[at - 1], stream[at - 2]))] += order;
  }
  const windows = Array.from(sizes, (size) => new Int32Array(size));
  for (let at = order; at < stream.length; at++) {
    if (stream[at] === begin) continue;
    const into = windows[sections[at]];
    const place = (sizes[sections[at]] -= order);
    for (let back = 0; back < order; back++) into[place + back] = stream[at - back];
  }
  return windows.map((some) => (some.length > 0 ? some : undefined));
}
