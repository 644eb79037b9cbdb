import type { Stored } from '@noisy-channel/core';
import type { Outline, Tables } from './section.js';

export interface LevelSize {
  listed: number;
  states: number;
  /** For each word, how many states end in an earlier word. */
  statesBefore: Int32Array;
}

/** Adds up one level over all sections. */
export function measureLevel(outlines: readonly Stored<Outline>[], wordCount: number): LevelSize {
  const statesBefore = new Int32Array(wordCount);
  const size = { listed: 0, states: 0, statesBefore };
  for (const outline of outlines) {
    const { listed, runWords, runStates } = outline.load();

    size.listed += listed;
    runWords.forEach((word, run) => (statesBefore[word] += runStates[run]));
  }
  for (let word = 0; word < wordCount; word++) {
    const states = statesBefore[word];
    statesBefore[word] = size.states;
    size.states += states;
  }
  return size;
}

/** How many n-grams there are of each length from 1. */
export function ngramCountsOf({ vocabulary, outlines }: Tables): number[] {
  const counts = outlines.map((level) =>
    level.reduce((sum, outline) => sum + outline.load().ngrams, 0),
  );
  return [vocabulary.size, ...counts];
}
