import type { BucketedContexts } from './context-index.js';
import { EntrySorter, type Entries, type EntryProblems } from './entry-sorter.js';
import { bitsOf, bucketShift, NgramBuckets, type NgramBatch } from './ngram-buckets.js';
import { endsOfChildren } from './outline.js';
import type { ModelLevel, Unigrams, WholeTables } from './section.js';
import { contextsOfEntries, markStates } from './whole-tables.js';

/** An expected size may come from a damaged file, so room beyond this waits for the n-grams. */
const MOST_EXPECTED_WORDS = 2 ** 28;

const STAND_IN = { count: 1, logProbabilities: Float32Array.of(NaN), backoffs: Float32Array.of(0) };

interface Contexts extends BucketedContexts {
  backoffs: Float32Array;
  /** For each entry of the level below, its number here. */
  ofEntries: Int32Array;
}

/** Makes tables of n-grams that come in any order. */
export class TableBuilder {
  /** By n-gram length less 2. */
  private readonly ngrams: NgramBuckets[];

  /** @param expected About how many n-grams there will be of each length from 2. */
  constructor(
    private readonly unigrams: Unigrams,
    private readonly unigramBackoffs: Float32Array,
    expected: readonly number[],
  ) {
    this.ngrams = expected.map((size, depth) => {
      const [length, hasBackoffs] = [depth + 2, depth + 1 < expected.length];
      const room = Math.min(size, Math.floor(MOST_EXPECTED_WORDS / length));
      return new NgramBuckets(length, hasBackoffs, unigramBackoffs.length, room);
    });
  }

  add(length: number, batch: NgramBatch): void {
    this.ngrams[length - 2].add(batch);
  }

  finish(onDuplicate: EntryProblems['onDuplicate'] = () => undefined): WholeTables {
    const { ngrams } = this;
    const wordCount = this.unigramBackoffs.length;
    const contexts = [wordsAsContexts(this.unigramBackoffs)];
    const entries: Entries[] = [];
    for (let depth = 0; depth < ngrams.length;) {
      // Pruning can leave an n-gram without its prefix or suffix. The level below then gets
      // stand-ins for them, and is made again.
      const countBelow = (): number => (depth > 0 ? ngrams[depth - 1].count : 0);
      const before = countBelow();
      const onMissing = (words: Int32Array): void => {
        this.add(words.length, { ...STAND_IN, words });
      };
      const below = depth > 0 ? entries[depth - 1] : undefined;
      const problems = { onMissing, onDuplicate };
      entries[depth] = new EntrySorter(ngrams[depth], contexts, below, wordCount, problems).sort();
      if (countBelow() > before) contexts.length = depth--;
      else if (++depth < ngrams.length)
        contexts.push(asContexts(entries[depth - 1], contexts[depth - 1], wordCount));
    }
    ngrams.length = 0;
    const levels = entries.map(({ starts, words, lower, logProbabilities }, depth): ModelLevel => {
      const { firstWords, parents, backoffs } = contexts[depth];
      return { firstWords, parents, backoffs, starts, words, lower, logProbabilities };
    });
    return markStates({ ...this.unigrams, levels });
  }
}

function wordsAsContexts(backoffs: Float32Array): Contexts {
  const { length } = backoffs;
  const shift = bucketShift(length);
  const words = new Int32Array(length).map((_, word) => word);
  const bounds = new Int32Array(((length - 1) >> shift) + 2).map((_, bucket) =>
    Math.min(bucket << shift, length),
  );
  return { firstWords: words, parents: new Int32Array(length), backoffs, bounds, ofEntries: words };
}

/** A level's entries as the contexts of the next. */
function asContexts(entries: Entries, shorter: Contexts, wordCount: number): Contexts {
  const { starts, words, lower } = entries;
  const ofEntries = contextsOfEntries(words, wordCount);
  const backoffBits = bitsOf(entries.entryBackoffs);
  // Side by side at first, so that a context costs one cache miss rather than three.
  const fields = new Int32Array(3 * words.length);
  for (let context = 0, entry = 0; context < shorter.firstWords.length; context++) {
    for (const end = starts[context + 1]; entry < end; entry++) {
      const at = 3 * ofEntries[entry];
      fields[at] = shorter.firstWords[context];
      fields[at + 1] = shorter.ofEntries[lower[entry]];
      fields[at + 2] = backoffBits[entry];
    }
  }
  const parents = column(fields, 1);
  return {
    firstWords: column(fields, 0),
    parents,
    backoffs: new Float32Array(column(fields, 2).buffer),
    bounds: endsOfChildren(shorter.bounds, parents),
    ofEntries,
  };
}

function column(fields: Int32Array, field: number): Int32Array {
  const values = new Int32Array(fields.length / 3);
  for (let index = 0; index < values.length; index++) values[index] = fields[3 * index + field];
  return values;
}
