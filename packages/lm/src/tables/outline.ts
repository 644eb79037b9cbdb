import { IntList, onDemand } from '@noisy-channel/core';
import {
  isPresent,
  type ModelLevel,
  type Outline,
  type Section,
  type Tables,
  type WholeTables,
} from './section.js';

const NONE = new Int32Array(0);

/** One outline for each level of a section. */
export function outlineSection(
  { levels, continued }: Section<ModelLevel>,
  wordCount: number,
): Outline[] {
  const counts = new Int32Array(wordCount);
  let runEnds: Int32Array = NONE;
  return levels.map((level, depth) => {
    const { parents, backoffs } = level;
    runEnds = depth === 0 ? parents.map((_, index) => index + 1) : endsOfChildren(runEnds, parents);
    if (depth === 0 && continued) return emptyOutline();
    const below = depth === 0 || (depth === 1 && continued) ? NONE : levels[depth - 1].words;
    return {
      backoffs,
      runWords: levels[0].firstWords,
      runEnds,
      runStates: runEnds.map((end, run, ends) =>
        countPresent(backoffs, run === 0 ? 0 : ends[run - 1], end),
      ),
      ...countUses(below, counts),
      ...countNgrams(level),
    };
  });
}

/** Tables in memory, as a single section. */
export function asTables({ levels, ...unigrams }: WholeTables): Tables {
  const section = { levels, continued: false };
  const outlines = outlineSection(section, unigrams.vocabulary.size);
  return {
    ...unigrams,
    sections: [onDemand(() => section)],
    outlines: outlines.map((outline) => [onDemand(() => outline)]),
  };
}

export function countPresent(values: Float32Array, from: number, to: number): number {
  let count = 0;
  for (let index = from; index < to; index++) if (isPresent(values[index])) count++;
  return count;
}

function emptyOutline(): Outline {
  const runs = { runWords: NONE, runEnds: NONE, runStates: NONE };
  return { ...runs, backoffs: new Float32Array(0), ...countUses(NONE, NONE), ngrams: 0, listed: 0 };
}

/** For each of some rising places in a level, how many contexts above have a parent before it. */
export function endsOfChildren(parentEnds: Int32Array, parents: Int32Array): Int32Array {
  let child = 0;
  return parentEnds.map((end) => {
    let stride = 1;
    for (; child + stride <= parents.length && parents[child + stride - 1] < end; stride *= 2)
      child += stride;
    for (; stride > 0; stride >>= 1) {
      if (child + stride <= parents.length && parents[child + stride - 1] < end) child += stride;
    }
    return child;
  });
}

/** @param counts A zero for each word, which it leaves so. */
function countUses(words: Int32Array, counts: Int32Array): Pick<Outline, 'usedWords' | 'uses'> {
  const used = new IntList();
  for (let entry = 0; entry < words.length; entry++) {
    if (counts[words[entry]]++ === 0) used.push(words[entry]);
  }
  const usedWords = used.toArray();
  return { usedWords, uses: takeCounts(counts, usedWords) };
}

function takeCounts(counts: Int32Array, words: Int32Array): Int32Array {
  const taken = new Int32Array(words.length);
  for (let index = 0; index < words.length; index++) {
    taken[index] = counts[words[index]];
    counts[words[index]] = 0;
  }
  return taken;
}

function countNgrams({ starts, logProbabilities }: ModelLevel): Pick<Outline, 'ngrams' | 'listed'> {
  const ngrams = countPresent(logProbabilities, 0, logProbabilities.length);
  const alone =
    ngrams === logProbabilities.length
      ? countOnlyEntries(starts)
      : countOnlyNgrams(starts, logProbabilities);
  return { ngrams, listed: ngrams - alone };
}

/** How many contexts have one entry. It has no branch to mispredict. */
function countOnlyEntries(starts: Int32Array): number {
  let count = 0;
  for (let context = 1; context < starts.length; context++) {
    count += (((starts[context] - starts[context - 1]) ^ 1) - 1) >>> 31;
  }
  return count;
}

function countOnlyNgrams(starts: Int32Array, logProbabilities: Float32Array): number {
  let count = 0;
  for (let context = 1; context < starts.length; context++) {
    if (countPresent(logProbabilities, starts[context - 1], starts[context]) === 1) count++;
  }
  return count;
}
