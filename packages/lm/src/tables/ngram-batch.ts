import type { Contexts, Level } from './section.js';

/** Few enough to stay in the processor's cache between making and using them. */
export const BATCH_NGRAMS = 2048;

/** N-grams of one length, with their words end to end. */
export interface NgramBatch {
  count: number;
  words: Int32Array;
  logProbabilities: Float32Array;
  backoffs: Float32Array;
}

export function newBatch(length: number): NgramBatch {
  return {
    count: 0,
    words: new Int32Array(length * BATCH_NGRAMS),
    logProbabilities: new Float32Array(BATCH_NGRAMS),
    backoffs: new Float32Array(BATCH_NGRAMS),
  };
}

/** The entries of a level, with the back-off weight of each, if they can have one. */
export interface WeightedEntries extends Pick<Level, 'starts' | 'words'> {
  logProbabilities: Float32Array;
  entryBackoffs: Float32Array;
}

/**
 * Spells out a level's entries, in batches that last until the next.
 * @param contexts From contexts of one word up to those of the entries.
 * @param words Room for the words of a batch.
 */
export function* spellEntries(
  contexts: readonly Contexts[],
  entries: WeightedEntries,
  words: Int32Array,
): Generator<NgramBatch> {
  const length = contexts.length + 1;
  const owners = new Int32Array(BATCH_NGRAMS);
  for (let first = 0, context = 0; first < entries.words.length; first += BATCH_NGRAMS) {
    const end = Math.min(first + BATCH_NGRAMS, entries.words.length);
    const count = end - first;
    context = findOwners(entries, context, first, count, owners, words, length);
    for (let place = 0; place < contexts.length; place++) {
      spellFirstWords(contexts[contexts.length - 1 - place], owners, count, words, place, length);
    }
    const logProbabilities = entries.logProbabilities.subarray(first, end);
    yield { count, words, logProbabilities, backoffs: entries.entryBackoffs.subarray(first, end) };
  }
}

/** Notes each entry's context and word. Returns the last context. */
function findOwners(
  { starts, words: lastWords }: WeightedEntries,
  context: number,
  first: number,
  count: number,
  owners: Int32Array,
  words: Int32Array,
  length: number,
): number {
  for (let index = 0; index < count; index++) {
    const entry = first + index;
    // The first step, which is usually the only one, costs no branch.
    context += (starts[context + 1] - entry - 1) >>> 31;
    while (starts[context + 1] <= entry) context++;
    owners[index] = context;
    words[index * length + length - 1] = lastWords[entry];
  }
  return context;
}

/** Notes each context's oldest word, and puts its parent in its place. */
function spellFirstWords(
  { firstWords, parents }: Contexts,
  owners: Int32Array,
  count: number,
  words: Int32Array,
  place: number,
  length: number,
): void {
  for (let index = 0; index < count; index++, place += length) {
    words[place] = firstWords[owners[index]];
    owners[index] = parents[owners[index]];
  }
}
