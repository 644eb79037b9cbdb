import type { Job, Runner, Stored } from '@noisy-channel/core';
import type { Sentences } from '@noisy-channel/corpus';
import { trainingStream, type WordMapping } from '../stream.js';

/** A word that is too frequent for one section is cut into this many cells by the word before it. */
const CELLS = 1024;

/** Which section counts a token, going by the two words before it. */
export interface Partitioning {
  /** Each word's section or, for a split word, the complement of its first cell. */
  byWord: Int32Array;
  byCell: Int32Array;
  /** Turns a word into one of `CELLS` ranges. */
  cellShift: number;
  /** For each section, the split word that it is a piece of, or -1. */
  splitWords: number[];
}

export function sectionOf(partitioning: Partitioning, previous: number, earlier: number): number {
  const section = partitioning.byWord[previous];
  return section >= 0
    ? section
    : partitioning.byCell[~section + (earlier >> partitioning.cellShift)];
}

interface Survey {
  shard: Sentences;
  parameters: { mapping: WordMapping; byWord: Int32Array; cellShift: number; cells: number };
  statistics: Int32Array;
  total: Int32Array;
}

/** Counts the tokens in each cell of the words that have to be split. */
export const surveyJob: Job<Survey> = {
  name: 'lm/survey',
  label: () => 'surveying frequent words',
  map(shard, { mapping, byWord, cellShift, cells }) {
    const stream = trainingStream(shard, mapping, 1);
    const counts = new Int32Array(cells);
    for (let at = 1; at < stream.length; at++) {
      const section = byWord[stream[at]];
      if (section < 0) counts[~section + (stream[at - 1] >> cellShift)]++;
    }
    return { statistics: [counts] };
  },
  reduce({ cells }) {
    const total = new Int32Array(cells);
    return { add: (counts) => addTo(total, counts), finish: () => total };
  },
  combine: (parts) => parts.reduce(addTo),
};

function addTo(total: Int32Array, counts: Int32Array): Int32Array {
  for (let cell = 0; cell < total.length; cell++) total[cell] += counts[cell];
  return total;
}

/**
 * Cuts the contexts into sections of about `capacity` tokens. The model does not depend on the cuts.
 * @param frequencies How often each word is a context.
 * @param splittable Whether contexts have a second word to split by.
 */
export async function partition(
  runner: Runner,
  shards: readonly Stored<Sentences>[],
  mapping: WordMapping,
  frequencies: Float64Array,
  { capacity, splittable }: { capacity: number; splittable: boolean },
): Promise<Partitioning> {
  const cellShift = Math.max(0, 32 - Math.clz32(frequencies.length - 1) - Math.log2(CELLS));
  const byWord = new Int32Array(frequencies.length);
  let cells = 0;
  frequencies.forEach((frequency, word) => {
    // The word before <s> belongs to another sentence.
    if (!splittable || frequency <= capacity || word === mapping.markers.begin) return;
    byWord[word] = ~cells;
    cells += CELLS;
  });
  const parameters = { mapping, byWord, cellShift, cells };
  const survey = cells > 0 ? await runner.run(surveyJob, shards, parameters) : undefined;
  const cellCounts = survey?.totals[0].load() ?? new Int32Array(0);

  const byCell = new Int32Array(cells);
  const splitWords: number[] = [];
  let load = 0;
  const place = (tokens: number, splitWord: number): number => {
    const full = tokens > 0 && load > 0 && load + tokens > capacity;
    if (full || splitWords.at(-1) !== splitWord) {
      splitWords.push(splitWord);
      load = 0;
    }
    load += tokens;
    return splitWords.length - 1;
  };
  byWord.forEach((first, word) => {
    if (first >= 0) byWord[word] = place(frequencies[word], -1);
    else
      for (let cell = ~first; cell < ~first + CELLS; cell++)
        byCell[cell] = place(cellCounts[cell], word);
  });
  return { byWord, byCell, cellShift, splitWords };
}
