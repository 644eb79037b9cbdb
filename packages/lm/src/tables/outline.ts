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
      ...countUses(below, wordCount),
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
  return { ...runs, backoffs: new Float32Array(0), ...countUses(NONE, 0), ngrams: 0, listed: 0 };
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

function countUses(words: Int32Array, wordCount: number): Pick<Outline, 'usedWords' | 'uses'> {
  const counts = new Int32Array(wordCount);
  const used = new IntList();
  for (let entry = 0; entry < words.length; entry++) {
    if (counts[words[entry]]++ === 0) used.push(words[entry]);
  }
  const usedWords = used.toArray();
  return { usedWords, uses: usedWords.map((word) => counts[word]) };
}

function countNgrams({ starts, logProbabilities }: ModelLevel): Pick<Outline, 'ngrams' | 'listed'> {
  let ngrams = 0;
  let listed = 0;
  for (let context = 0; context < starts.length - 1; context++) {
    const count = countPresent(logProbabilities, starts[context], starts[context + 1]);
    ngrams += count;
    if (count > 1) listed += count;
  }
  return { ngrams, listed };
}
