import type { Stored } from '@noisy-channel/core';
import type { Outline, Tables } from './section.js';
import { takePlaces } from './whole-tables.js';

/**
 * Finds the back-off weight of each entry of one level, which is kept with the same words as a
 * context: one level up, and in another section. No search is needed, because the entries that end
 * in a given word come in the same order as the contexts that end in it.
 */
export class BackoffReader {
  /** The weights for a run of sections, by word. NaN where an n-gram is no state. */
  private window: Float32Array = new Float32Array(0);
  private windowEnd: number = 0;
  private readonly cursors: Int32Array;
  /** How many of each word's contexts the earlier windows took. */
  private readonly taken: Int32Array;

  /** @param outlines Those of the level above the entries. */
  constructor(
    private readonly outlines: readonly Stored<Outline>[],
    wordCount: number,
    private readonly memory: number,
  ) {
    this.cursors = new Int32Array(wordCount);
    this.taken = new Int32Array(wordCount);
  }

  /** The weights of a section's entries. Sections must come in order. */
  read(section: number, words: Int32Array): Float32Array {
    while (section >= this.windowEnd) this.advance();
    const weights = new Float32Array(words.length);
    const places = new Int32Array(weights.buffer);
    takePlaces(this.cursors, words, places);
    // In a loop of their own, the cache misses overlap.
    gather(this.window, places, weights);
    return weights;
  }

  private advance(): void {
    const wanted = this.claimSections();
    const { cursors, taken } = this;
    let size = 0;
    for (let word = 0; word < wanted.length; size += wanted[word++]) cursors[word] = size;
    if (size > this.window.length) this.window = new Float32Array(size);
    this.window.fill(NaN);
    const passed = new Int32Array(wanted.length);
    for (const outline of this.outlines) this.gather(outline.load(), wanted, passed);
    for (let word = 0; word < wanted.length; word++) taken[word] += wanted[word];
  }

  /** Takes as many sections as fit in memory, and counts their entries by word. */
  private claimSections(): Int32Array {
    const wanted = new Int32Array(this.cursors.length);
    let bytes = 0;
    do {
      const { usedWords, uses } = this.outlines[this.windowEnd++].load();
      for (let index = 0; index < uses.length; index++) {
        wanted[usedWords[index]] += uses[index];
        bytes += uses[index] * Float32Array.BYTES_PER_ELEMENT;
      }
    } while (this.windowEnd < this.outlines.length && bytes < this.memory);
    return wanted;
  }

  private gather(outline: Outline, wanted: Int32Array, passed: Int32Array): void {
    const { backoffs, runWords, runEnds } = outline;
    const { window, cursors, taken } = this;
    for (let run = 0, start = 0; run < runWords.length; start = runEnds[run++]) {
      const word = runWords[run];
      const first = start + taken[word] - passed[word];
      const end = Math.min(runEnds[run], first + wanted[word]);
      const shift = cursors[word] - first;
      for (let at = Math.max(start, first); at < end; at++) window[shift + at] = backoffs[at];
      passed[word] += runEnds[run] - start;
    }
  }
}

function gather(values: Float32Array, places: Int32Array, into: Float32Array): void {
  for (let index = 0; index < places.length; index++) into[index] = values[places[index]];
}

/** The back-off weight of each word; NaN where it is no state. */
export function unigramBackoffs({ vocabulary, outlines }: Tables): Float32Array {
  const weights = new Float32Array(vocabulary.size).fill(NaN);
  for (const outline of outlines.at(0) ?? []) {
    const { runWords, backoffs } = outline.load();
    runWords.forEach((word, context) => (weights[word] = backoffs[context]));
  }
  return weights;
}
