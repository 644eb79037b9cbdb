// Sorts the records of one bucket under a range of contexts, which it finds by 64-bit fingerprints.
import { missing, repeated } from './host';
import { bitsFor, ITEM_BYTES, KEY_SHIFT, RECORD_MASK, sortItems } from './sort';

const FACTOR: u64 = ((<u64>0x9e3779b9) << 32) | 0x7f4a7c15;

let records: usize = 0;
let length = 0;
let recordBytes = 0;
let wordBits = 0;
/** Room for four ints for each context. */
let slots: usize = 0;
let items: usize = 0;
let spareItems: usize = 0;
/** For each record, its context. */
let owners: usize = 0;
/** For each entry, an item of its context and its record. */
let entries: usize = 0;

/** @param scratch Room for five ints for each of `mostRecords`. */
export function useSorter(
  recordsAt: usize,
  ngramLength: i32,
  bytesInRecord: i32,
  wordCount: i32,
  slotsAt: usize,
  scratch: usize,
  mostRecords: i32,
): void {
  records = recordsAt;
  length = ngramLength;
  recordBytes = bytesInRecord;
  wordBits = bitsFor(wordCount - 1);
  slots = slotsAt;
  items = scratch;
  spareItems = items + mostRecords * ITEM_BYTES;
  owners = spareItems + mostRecords * ITEM_BYTES;
}

/** The fingerprints of some contexts from those of their parents. The empty context has 0. */
export function extendPrints(
  firstWords: usize,
  parents: usize,
  count: i32,
  parentPrints: usize,
  prints: usize,
): void {
  const firstParent = load<i32>(parents);
  for (let context = 0; context < count; context++) {
    const parent = load<i32>(parents + 4 * context) - firstParent;
    const print = extend(load<u64>(parentPrints + 8 * parent), load<u32>(firstWords + 4 * context));
    store<u64>(prints + 8 * context, print);
  }
}

function extend(print: u64, word: u32): u64 {
  const product = (print + word + 1) * FACTOR;
  return product ^ (product >> 32);
}

/**
 * Makes entries of the records, without repeats, and returns how many.
 * @param ends Gets the end of each context's entries, counting from `firstEntry`.
 */
export function sortEntries(
  recordCount: i32,
  prints: usize,
  contextCount: i32,
  firstEntry: i32,
  ends: usize,
  words: usize,
  logProbabilities: usize,
  backoffs: usize,
): i32 {
  const count = findContexts(recordCount, prints, contextCount);
  const byWord = sortItems(items, spareItems, count, wordBits);
  for (let item = byWord; item < byWord + count * ITEM_BYTES; item += ITEM_BYTES) {
    const index = load<i32>(item) & RECORD_MASK;
    store<u64>(item, ((<u64>load<u32>(owners + 4 * index)) << KEY_SHIFT) | index);
  }
  entries = sortItems(byWord, byWord === items ? spareItems : items, count, bitsFor(contextCount));
  memory.fill(ends, 0, 4 * contextCount);
  const entryCount = takeFields(count, ends, words, logProbabilities, backoffs);
  for (let at = ends, end = 0; at < ends + 4 * contextCount; at += 4) {
    end = max(end, load<i32>(at));
    store<i32>(at, firstEntry + end);
  }
  return entryCount;
}

/** Notes each record's context, and makes an item of its word. Returns how many have a context. */
function findContexts(recordCount: i32, prints: usize, contextCount: i32): i32 {
  const bits = bitsFor(contextCount) + 1;
  const shift = <u64>(64 - bits);
  const mask = (1 << bits) - 1;
  const table = slots;
  memory.fill(table, 0xff, 4 << bits);
  for (let context = 0; context < contextCount; context++) {
    let slot = <i32>(load<u64>(prints + 8 * context) >> shift);
    while (load<i32>(table + 4 * slot) >= 0) slot = (slot + 1) & mask;
    store<i32>(table + 4 * slot, context);
  }
  printRecords(recordCount, spareItems);
  let count = 0;
  for (let index = 0, record = records; index < recordCount; index++, record += recordBytes) {
    const print = load<u64>(spareItems + 8 * index);
    let slot = <i32>(print >> shift);
    let context = load<i32>(table + 4 * slot);
    while (context >= 0 && load<u64>(prints + 8 * context) !== print) {
      slot = (slot + 1) & mask;
      context = load<i32>(table + 4 * slot);
    }
    if (context < 0) {
      missing(record);
      continue;
    }
    store<i32>(owners + 4 * index, context);
    const word = <u64>load<u32>(record + 4 * length - 4);
    store<u64>(items + ITEM_BYTES * count++, (word << KEY_SHIFT) | index);
  }
  return count;
}

/** The fingerprint of each record's context. */
function printRecords(count: i32, prints: usize): void {
  const bytes = recordBytes;
  const newest = 4 * length - 8;
  for (let index = 0, record = records; index < count; index++, record += bytes) {
    let print: u64 = 0;
    for (let at = newest; at >= 0; at -= 4)
      print = inline.always(extend(print, load<u32>(record + at)));
    store<u64>(prints + 8 * index, print);
  }
}

function takeFields(
  count: i32,
  ends: usize,
  words: usize,
  logProbabilities: usize,
  backoffs: usize,
): i32 {
  const sorted = entries;
  const bytes = recordBytes;
  const lastWords = records + 4 * length - 4;
  let entry = 0;
  for (let place = 0, last: u64 = -1; place < count; place++) {
    const item = load<u64>(sorted + place * ITEM_BYTES);
    const fields = lastWords + ((<i32>item) & RECORD_MASK) * bytes;
    const key = (item & ~RECORD_MASK) | load<u32>(fields);
    if (key === last) {
      repeated(fields + 4 - 4 * length);
      continue;
    }
    last = key;
    store<u64>(sorted + entry * ITEM_BYTES, item);
    store<i32>(words + 4 * entry, load<i32>(fields));
    store<i32>(logProbabilities + 4 * entry, load<i32>(fields, 4));
    store<i32>(backoffs + 4 * entry, load<i32>(fields, 8));
    store<i32>(ends + 4 * <i32>(item >> KEY_SHIFT), ++entry);
  }
  return entry;
}

/**
 * Finds each entry's word after its context's parent. Parents come in order, so each notes its
 * entries by word just before its children ask.
 * @param lowerStarts The starts of the level below, from that of the first parent on.
 * @param lowerWords Its words, from entry `noted` on.
 * @param latest For each word, one more than the last noted entry that has it.
 * @returns How many entries of the level below are now noted.
 */
export function linkEntries(
  count: i32,
  words: usize,
  parents: usize,
  lowerStarts: usize,
  lowerWords: usize,
  noted: i32,
  latest: usize,
  lower: usize,
): i32 {
  const firstParent = load<i32>(parents);
  for (let entry = 0; entry < count; entry++) {
    const item = load<u64>(entries + entry * ITEM_BYTES);
    const start =
      lowerStarts + 4 * (load<i32>(parents + 4 * <i32>(item >> KEY_SHIFT)) - firstParent);
    for (const end = load<i32>(start, 4); noted < end; lowerWords += 4) {
      store<i32>(latest + 4 * load<i32>(lowerWords), ++noted);
    }
    const found = load<i32>(latest + 4 * load<i32>(words + 4 * entry)) - 1;
    store<i32>(lower + 4 * entry, found);
    if (found < load<i32>(start)) missing(records + ((<i32>item) & RECORD_MASK) * recordBytes + 4);
  }
  return noted;
}
