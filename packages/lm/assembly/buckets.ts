// Parts n-grams into buckets. Each bucket collects a page of records here, within the processor's
// cache, before the host moves the page to main memory in one piece.
import { takePage } from './host';

let wordStarts: usize = 0;
let perWord: f64 = 0;
let shift = 0;

/** @param starts For each word and one more, how many contexts end in an earlier word. */
export function useBuckets(starts: usize, wordCount: i32, contextBits: i32): void {
  wordStarts = starts;
  perWord = 1 / <f64>wordCount;
  shift = contextBits;
}

/** Guesses a context's place from its two newest words, so a frequent word fills many buckets. */
export function bucketOf(newest: i32, previous: i32): i32 {
  const first = load<i32>(wordStarts + 4 * newest);
  const contexts = load<i32>(wordStarts + 4 * newest, 4) - first;
  return (first + <i32>(<f64>previous * perWord * <f64>contexts)) >> shift;
}

/**
 * @param sizes How many records each bucket has.
 * @param pages One for each bucket, `pageBytes` apart: `pageRecords`, a power of 2, and 16 bytes.
 */
export function addToBuckets(
  words: usize,
  logProbabilities: usize,
  backoffs: usize,
  count: i32,
  length: i32,
  recordBytes: i32,
  sizes: usize,
  pages: usize,
  pageBytes: i32,
  pageRecords: i32,
): void {
  const wordBytes = 4 * length;
  const previous = max(0, wordBytes - 12);
  for (let index = 0; index < count; index++, words += wordBytes) {
    const newest = load<i32>(words + wordBytes - 8);
    const bucket = inline.always(bucketOf(newest, load<i32>(words + previous)));
    const size = load<i32>(sizes + 4 * bucket);
    store<i32>(sizes + 4 * bucket, size + 1);
    const place = size & (pageRecords - 1);
    const record = pages + bucket * pageBytes + place * recordBytes;
    for (let at = 0; at < wordBytes; at += 16) v128.store(record + at, v128.load(words + at));
    store<i32>(record + wordBytes, load<i32>(logProbabilities + 4 * index));
    store<i32>(record + wordBytes, load<i32>(backoffs + 4 * index), 4);
    if (place === pageRecords - 1) takePage(bucket);
  }
}
