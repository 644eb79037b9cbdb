import type { Stored } from '@noisy-channel/core';
import type { Outline } from './section.js';

export interface LevelSize {
  ngrams: number;
  listed: number;
  states: number;
  /** For each word, how many states end in an earlier word. */
  statesBefore: Int32Array;
}

/** Adds up one level over all sections. */
export function measureLevel(outlines: readonly Stored<Outline>[], wordCount: number): LevelSize {
  const statesBefore = new Int32Array(wordCount);
  const size = { ngrams: 0, listed: 0, states: 0, statesBefore };
  for (const outline of outlines) {
    const { ngrams, listed, runWords, runStates } = outline.load();
    size.ngrams += ngrams;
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
