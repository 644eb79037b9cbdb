import { IntList, type Job, type Reducer } from '@noisy-channel/core';
import type { CountLevel, Section } from '../tables/section.js';

/** No method tells apart counts above this. */
export const MOST_TALLIED = 8;

/** Words after one-word contexts, with two kinds of count. */
export interface Bigrams {
  words: Int32Array;
  counts: Int32Array;
  /** What the smoothing goes by: see {@link smoothingCounts}. */
  adjusted: Int32Array;
}

/** What smoothing needs to know of the whole text. */
export interface Tally {
  /** For each n-gram length from 1, how many n-grams have each adjusted count. */
  countsOfCounts: Float64Array[];
  /** Every word, in the order of the ids. */
  unigrams: Bigrams;
  /** All the bigrams that start with a split word, by that word. */
  splitBigrams: Record<number, Bigrams | undefined>;
}

interface TallyParameters {
  order: number;
  wordCount: number;
  /** Whether shorter n-grams count the different words before them, as in Kneser-Ney. */
  continuations: boolean;
  splitWords: number[];
}

interface Tallying {
  shard: Section<CountLevel>;
  parameters: TallyParameters;
  statistics: { splitWord: number; bigrams: Bigrams; countsOfCounts: Float64Array[] };
  total: Tally;
}

export const tallyJob: Job<Tallying> = {
  name: 'lm/tally',
  label: () => 'tallying counts',
  map({ levels }, { continuations, splitWords }, { index }) {
    const adjusted = levels.map((_, depth) => smoothingCounts(levels, depth, continuations));
    const bigrams = { words: levels[0].words, counts: levels[0].counts, adjusted: adjusted[0] };
    const countsOfCounts = adjusted.slice(1).map((counts) => addTo(emptyTally(), counts));
    return { statistics: [{ splitWord: splitWords[index], bigrams, countsOfCounts }] };
  },
  reduce: tallyReducer,
};

/** A level's counts or, with `continuations`, how many words come before each entry, if any can. */
export function smoothingCounts(
  levels: readonly CountLevel[],
  depth: number,
  continuations: boolean,
): Int32Array {
  const { counts } = levels[depth];
  if (!continuations || depth + 1 === levels.length) return counts;
  const { lower } = levels[depth + 1];
  const adjusted = new Int32Array(counts.length);
  for (let entry = 0; entry < lower.length; entry++) adjusted[lower[entry]]++;
  for (let entry = 0; entry < counts.length; entry++) {
    if (adjusted[entry] === 0) adjusted[entry] = counts[entry];
  }
  return adjusted;
}

function tallyReducer({ order, wordCount, continuations }: TallyParameters): Reducer<Tallying> {
  const totals = Array.from({ length: Math.max(order, 2) }, emptyTally);
  const [counts, predecessors] = [new Int32Array(wordCount), new Int32Array(wordCount)];
  const splitBigrams: Record<number, Bigrams> = {};
  const addBigrams = (bigrams: Bigrams): void => {
    addTo(totals[1], bigrams.adjusted);
    for (let entry = 0; entry < bigrams.words.length; entry++) {
      counts[bigrams.words[entry]] += bigrams.counts[entry];
      predecessors[bigrams.words[entry]]++;
    }
  };
  return {
    add({ splitWord, bigrams, countsOfCounts }) {
      countsOfCounts.forEach((tally, index) => {
        tally.forEach((ngrams, count) => (totals[index + 2][count] += ngrams));
      });
      if (splitWord < 0) addBigrams(bigrams);
      else if (splitWord in splitBigrams) {
        splitBigrams[splitWord] = merge(splitBigrams[splitWord], bigrams);
      } else splitBigrams[splitWord] = bigrams;
    },
    finish() {
      Object.values(splitBigrams).forEach(addBigrams);
      const adjusted = continuations && order > 1 ? predecessors : counts;
      addTo(totals[0], adjusted);
      const unigrams = { words: counts.map((_, word) => word), counts, adjusted };
      return { countsOfCounts: totals.slice(0, order), unigrams, splitBigrams };
    },
  };
}

function emptyTally(): Float64Array {
  return new Float64Array(MOST_TALLIED + 1);
}

function addTo(tally: Float64Array, counts: Int32Array): Float64Array {
  for (let entry = 0; entry < counts.length; entry++) {
    if (counts[entry] <= MOST_TALLIED) tally[counts[entry]]++;
  }
  return tally;
}

function merge(left: Bigrams, right: Bigrams): Bigrams {
  const [words, counts, adjusted] = [new IntList(), new IntList(), new IntList()];
  const wordAt = (side: Bigrams, at: number): number =>
    at < side.words.length ? side.words[at] : Infinity;
  for (let first = 0, second = 0; first < left.words.length || second < right.words.length;) {
    const word = Math.min(wordAt(left, first), wordAt(right, second));
    const [inLeft, inRight] = [wordAt(left, first) === word, wordAt(right, second) === word];
    words.push(word);
    counts.push((inLeft ? left.counts[first] : 0) + (inRight ? right.counts[second] : 0));
    adjusted.push((inLeft ? left.adjusted[first++] : 0) + (inRight ? right.adjusted[second++] : 0));
  }
  return { words: words.toArray(), counts: counts.toArray(), adjusted: adjusted.toArray() };
}

/** A piece of a split word, with all of that word's bigrams in place of its own share. */
export function withAllBigrams(levels: readonly CountLevel[], bigrams: Bigrams): CountLevel[] {
  const [first, second, ...rest] = levels;
  const { words, counts } = bigrams;
  let place = 0;
  const places = first.words.map((word) => {
    while (words[place] !== word) place++;
    return place;
  });
  return [
    { ...first, starts: Int32Array.of(0, words.length), words, lower: words, counts },
    { ...second, lower: second.lower.map((entry) => places[entry]) },
    ...rest,
  ];
}
