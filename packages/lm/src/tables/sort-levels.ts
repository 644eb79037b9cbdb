import type { ModelLevel } from './section.js';
import { contextsOfEntries } from './whole-tables.js';
import { WordSorter } from './word-sorter.js';

/** The n-grams of one length, numbered as they came. Unigrams are numbered by their words. */
export interface UnsortedLevel {
  count: number;
  /** The last word of each. */
  words: Int32Array;
  /** The numbers of each n-gram without its last word, and without its first. */
  prefixes: Int32Array;
  suffixes: Int32Array;
  logProbabilities: Float32Array;
  backoffs: Float32Array;
}

type Contexts = Pick<ModelLevel, 'firstWords' | 'parents' | 'backoffs'>;

/** Where the n-grams of one length went. */
interface Placed {
  /** As contexts of the next level. */
  contexts: Contexts;
  contextOfEntry: Int32Array;
  entryOfNumber: Int32Array;
  contextOfNumber: Int32Array;
}

/** Puts n-grams into the order of tables. Empties `unsorted` as it goes, to free its memory. */
export function sortLevels(
  unsorted: UnsortedLevel[],
  unigramBackoffs: Float32Array,
  onDuplicate: (words: number[], place: number) => void,
): ModelLevel[] {
  const wordCount = unigramBackoffs.length;
  const everyWord = new Int32Array(wordCount).map((_, word) => word);
  let below: Placed = {
    contexts: {
      firstWords: everyWord,
      parents: new Int32Array(wordCount),
      backoffs: unigramBackoffs,
    },
    contextOfEntry: everyWord,
    entryOfNumber: everyWord,
    contextOfNumber: everyWord,
  };
  const levels: ModelLevel[] = [];
  for (let ngrams = unsorted.shift(); ngrams; ngrams = unsorted.shift()) {
    const { starts, words, numbers } = sortEntries(
      ngrams,
      below,
      wordCount,
      (context, word, place) => {
        onDuplicate([...wordsOf([...levels, below.contexts], context), word], place);
      },
    );
    const suffixes = pick(ngrams.suffixes, numbers, new Int32Array(ngrams.count));
    const logProbabilities = new Float32Array(ngrams.count);
    pick(bitsOf(ngrams.logProbabilities), numbers, bitsOf(logProbabilities));
    const lower = pick(below.entryOfNumber, suffixes, suffixes);
    const level = { ...below.contexts, starts, words, lower, logProbabilities };
    levels.push(level);
    if (unsorted.length > 0) below = placeAsContexts(level, ngrams, numbers, below, wordCount);
  }
  return levels;
}

function sortEntries(
  { count, words: lastWords, prefixes }: UnsortedLevel,
  { contextOfNumber }: Placed,
  wordCount: number,
  onDuplicate: (context: number, word: number, place: number) => void,
): { starts: Int32Array; words: Int32Array; numbers: Int32Array } {
  const contextCount = contextOfNumber.length;
  const contexts = pick(contextOfNumber, prefixes.subarray(0, count), prefixes);
  const starts = new Int32Array(contextCount + 1);
  for (let number = 0; number < count; number++) starts[contexts[number]]++;
  for (let context = 0; context < contextCount; context++) starts[context + 1] += starts[context];
  const sorter = new WordSorter(count, wordCount);
  const { words, items } = sorter;
  // Two loops, because a store whose address is still on its way holds up the loads behind it.
  for (let number = count - 1; number >= 0; number--) contexts[number] = --starts[contexts[number]];
  for (let number = 0; number < count; number++) items[contexts[number]] = number;
  pick(lastWords, items, words);
  for (let context = 0; context < contextCount; context++) {
    const from = starts[context];
    const to = starts[context + 1];
    if (to - from < 2) continue;
    sorter.sort(from, to);
    for (let entry = from + 1; entry < to; entry++) {
      if (words[entry] === words[entry - 1]) onDuplicate(context, words[entry], items[entry]);
    }
  }
  return { starts, words, numbers: items };
}

function placeAsContexts(
  level: ModelLevel,
  ngrams: UnsortedLevel,
  numbers: Int32Array,
  below: Placed,
  wordCount: number,
): Placed {
  const { count } = ngrams;
  const contextOfEntry = contextsOfEntries(level.words, wordCount);
  const firstWords = new Int32Array(count);
  for (let context = 0, entry = 0; context < level.firstWords.length; context++) {
    for (const end = level.starts[context + 1]; entry < end; entry++) {
      firstWords[contextOfEntry[entry]] = level.firstWords[context];
    }
  }
  const shorter = pick(below.contextOfEntry, level.lower, ngrams.prefixes);
  const parents = put(shorter, contextOfEntry, new Int32Array(count));
  const entryOfNumber = ngrams.words.subarray(0, count);
  for (let entry = 0; entry < count; entry++) entryOfNumber[numbers[entry]] = entry;
  const contextOfNumber = put(contextOfEntry, numbers, ngrams.suffixes.subarray(0, count));
  const backoffs = ngrams.logProbabilities.subarray(0, count);
  put(bitsOf(ngrams.backoffs), contextOfNumber, bitsOf(backoffs));
  return {
    contexts: { firstWords, parents, backoffs },
    contextOfEntry,
    entryOfNumber,
    contextOfNumber,
  };
}

function wordsOf(levels: Contexts[], context: number): number[] {
  return levels.reverse().map(({ firstWords, parents }) => {
    const word = firstWords[context];
    context = parents[context];
    return word;
  });
}

function pick(values: Int32Array, places: Int32Array, into: Int32Array): Int32Array {
  for (let index = 0; index < places.length; index++) into[index] = values[places[index]];
  return into;
}

function put(values: Int32Array, places: Int32Array, into: Int32Array): Int32Array {
  for (let index = 0; index < places.length; index++) into[places[index]] = values[index];
  return into;
}

function bitsOf(floats: Float32Array): Int32Array {
  return new Int32Array(floats.buffer, floats.byteOffset, floats.length);
}
