import { withRoom } from '@noisy-channel/core';
import { sortEntries, type Entries, type EntryProblems } from './entry-sorter.js';
import { BATCH_NGRAMS, spellEntries, type NgramBatch } from './ngram-batch.js';
import { NgramBuckets, roomFor } from './ngram-buckets.js';
import { endsOfChildren } from './outline.js';
import type { Contexts, ModelLevel, Unigrams, WholeTables } from './section.js';
import { contextsOfEntries, markStates } from './whole-tables.js';

/** An expected size may come from a damaged file, so room beyond this waits for the n-grams. */
const MOST_EXPECTED = 2 ** 28;

interface LinkedContexts extends Contexts {
  /** For each word and one more, how many contexts end in an earlier word. */
  wordStarts: Int32Array;
  backoffs: Float32Array;
  /** For each entry of the level below, its number here. */
  ofEntries: Int32Array;
}

/** Makes tables of n-grams that come by rising length, but otherwise in any order. */
export class TableBuilder {
  private readonly order: number;
  private readonly wordCount: number;
  /** Both by n-gram length less 2. */
  private readonly contexts: LinkedContexts[];
  private readonly entries: Entries[] = [];
  /** The n-grams of the length that is being added. Each length uses the same memory in turn. */
  private open: NgramBuckets;

  /** @param expected About how many n-grams there will be of each length from 2. */
  constructor(
    private readonly unigrams: Unigrams,
    unigramBackoffs: Float32Array,
    expected: readonly number[],
    private readonly onDuplicate: EntryProblems['onDuplicate'] = () => undefined,
  ) {
    this.order = expected.length + 1;
    this.wordCount = unigramBackoffs.length;
    this.contexts = [wordsAsContexts(unigramBackoffs)];
    const room = Math.max(0, ...expected.map((count, depth) => roomFor(depth + 2, count)));
    this.open = this.newBuckets(2, new Int32Array(Math.min(room, MOST_EXPECTED)));
  }

  add(length: number, batch: NgramBatch): void {
    this.closeBelow(length);
    this.open.add(batch);
  }

  finish(): WholeTables {
    this.closeBelow(this.order);
    if (this.order > 1) this.sortLevel(this.open);
    const levels = this.entries.map(
      ({ starts, words, lower, logProbabilities }, depth): ModelLevel => {
        const { firstWords, parents, backoffs } = this.contexts[depth];
        return { firstWords, parents, backoffs, starts, words, lower, logProbabilities };
      },
    );
    return markStates({ ...this.unigrams, levels });
  }

  private newBuckets(length: number, records: Int32Array): NgramBuckets {
    const { wordStarts } = this.contexts[length - 2];
    return new NgramBuckets(length, length < this.order, wordStarts, records);
  }

  private closeBelow(length: number): void {
    for (let { open } = this; open.length < length; open = this.open) {
      this.sortLevel(open);
      this.open = this.newBuckets(open.length + 1, open.records);
    }
  }

  /**
   * Pruning can leave an n-gram without its prefix or suffix. The level below is then made again,
   * with stand-ins for them.
   */
  private sortLevel(ngrams: NgramBuckets): void {
    const { entries, contexts, wordCount, onDuplicate } = this;
    const depth = ngrams.length - 2;
    for (;;) {
      let shorter: NgramBuckets | undefined;
      const onMissing = (words: Int32Array): void => {
        (shorter ??= this.ngramsOf(depth - 1)).addStandIn(words);
      };
      const below = depth > 0 ? entries[depth - 1] : undefined;
      const levels = contexts.slice(0, depth + 1);
      entries[depth] = sortEntries(ngrams, levels, below, wordCount, { onMissing, onDuplicate });
      if (!shorter) break;
      this.sortLevel(shorter);
    }
    if (!ngrams.hasBackoffs) return;
    const fields = withRoom(ngrams.records, 3 * entries[depth].words.length);
    contexts[depth + 1] = asContexts(entries[depth], contexts[depth], wordCount, fields);
  }

  /** The n-grams of a level that is already sorted. */
  private ngramsOf(depth: number): NgramBuckets {
    const [entries, length] = [this.entries[depth], depth + 2];
    const ngrams = this.newBuckets(length, new Int32Array(roomFor(length, entries.words.length)));
    const words = new Int32Array(length * BATCH_NGRAMS);
    for (const batch of spellEntries(this.contexts.slice(0, depth + 1), entries, words))
      ngrams.add(batch);
    return ngrams;
  }
}

function wordsAsContexts(backoffs: Float32Array): LinkedContexts {
  const { length } = backoffs;
  const wordStarts = new Int32Array(length + 1).map((_, word) => word);
  const words = wordStarts.subarray(0, length);
  return {
    firstWords: words,
    parents: new Int32Array(length),
    backoffs,
    wordStarts,
    ofEntries: words,
  };
}

/**
 * A level's entries as the contexts of the next.
 * @param fields Scratch space, where a context's three fields cost one cache miss together.
 */
function asContexts(
  entries: Entries,
  shorter: LinkedContexts,
  wordCount: number,
  fields: Int32Array,
): LinkedContexts {
  const { starts, words, lower } = entries;
  const ofEntries = contextsOfEntries(words, wordCount);
  const backoffBits = new Int32Array(entries.entryBackoffs.buffer);
  for (let context = 0, entry = 0; context < shorter.firstWords.length; context++) {
    for (const end = starts[context + 1]; entry < end; entry++) {
      const at = 3 * ofEntries[entry];
      fields[at] = shorter.firstWords[context];
      fields[at + 1] = shorter.ofEntries[lower[entry]];
      fields[at + 2] = backoffBits[entry];
    }
  }
  const parents = column(fields, 1, words.length);
  return {
    firstWords: column(fields, 0, words.length),
    parents,
    backoffs: new Float32Array(column(fields, 2, words.length).buffer),
    wordStarts: endsOfChildren(shorter.wordStarts, parents),
    ofEntries,
  };
}

function column(fields: Int32Array, field: number, length: number): Int32Array {
  const values = new Int32Array(length);
  for (let index = 0; index < values.length; index++) values[index] = fields[3 * index + field];
  return values;
}
