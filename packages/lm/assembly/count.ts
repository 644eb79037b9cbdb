// Counts the n-grams of every length in a section's windows. They are sorted by their word once.
// For each level, a stable sort by one more context word then gives the order of the tables. Records
// are moved, not pointed at, so every pass but the move reads in order, and none branches on the data.
import { bitsFor, ITEM_BYTES, KEY_SHIFT, RECORD_MASK, sortItems } from './sort';

/** A record's fields, in bytes: its weight, its context and entry in the last level, and its words. */
const WEIGHT = 0;
const PARENT = 4;
const ENTRY = 8;
const WORD = 12;
const CONTEXT = 16;

/** This many records stay in the processor's cache through all their levels. */
const CHUNK_RECORDS = 2048;

/** A level's arrays, in the order of `ARRAYS` in src/train/count-windows.ts. */
const FIRST_WORDS = 0;
const PARENTS = 1;
const STARTS = 2;
const WORDS = 3;
const LOWER = 4;
const COUNTS = 5;
const ARRAYS = 6;

let order = 0;
let wordBits = 0;
let begin = 0;
let recordBytes = 0;
let items: usize = 0;
let spareItems: usize = 0;
let levels: usize = 0;
let arrayBytes = 0;
let contextCounts: usize = 0;

/**
 * @param windows `windowLength` words each: the token's, then its context from the newest word back.
 * @param scratch Room for two items and two records of each window.
 * @param levelArrays Room for each level's arrays, of `arrayLength` ints each.
 * @param levelSizes Gets the number of contexts in each level.
 */
export function countWindows(
  windows: usize,
  weights: usize,
  count: i32,
  windowLength: i32,
  wordCount: i32,
  beginOfSentence: i32,
  scratch: usize,
  levelArrays: usize,
  arrayLength: i32,
  levelSizes: usize,
): void {
  order = windowLength;
  wordBits = bitsFor(wordCount - 1);
  begin = beginOfSentence;
  recordBytes = (WORD + 4 * order + 15) & ~15;
  const records = scratch;
  const spareRecords = records + count * recordBytes;
  items = spareRecords + count * recordBytes;
  spareItems = items + count * ITEM_BYTES;
  levels = levelArrays;
  arrayBytes = 4 * arrayLength;
  contextCounts = levelSizes;
  for (let depth = 0; depth < order - 1; depth++) {
    store<i32>(contextCounts + 4 * depth, 0);
    store<i32>(arrayOf(depth, STARTS), 0);
  }
  if (count === 0) return;
  makeRecords(windows, weights, count, records);
  countLevels(0, records, spareRecords, count);
}

function arrayOf(depth: i32, array: i32): usize {
  return levels + (depth * ARRAYS + array) * arrayBytes;
}

/** In the order of their words. */
function makeRecords(windows: usize, weights: usize, count: i32, record: usize): void {
  const windowBytes = 4 * order;
  for (let index = 0; index < count; index++) {
    const word = <u64>load<u32>(windows + index * windowBytes);
    store<u64>(items + index * ITEM_BYTES, (word << KEY_SHIFT) | index);
  }
  const sorted = sortItems(items, spareItems, count, wordBits);
  for (let index = 0; index < count; index++, record += recordBytes) {
    const source = load<i32>(sorted + index * ITEM_BYTES) & RECORD_MASK;
    const window = windows + source * windowBytes;
    store<i32>(record, load<i32>(weights + 4 * source), WEIGHT);
    store<i32>(record, 0, PARENT);
    store<i32>(record, load<i32>(window), ENTRY);
    store<i32>(record, load<i32>(window), WORD);
    for (let at = CONTEXT; at < recordBytes; at += 16) {
      v128.store(record + at, v128.load(window + at - WORD));
    }
  }
}

/** Counts one level and all above it for the records of some whole contexts of the level below. */
function countLevels(depth: i32, source: usize, records: usize, sourceCount: i32): void {
  const count = sortRecords(depth, source, records, sourceCount);
  addNgrams(depth, records, count);
  if (depth + 2 === order) return;
  for (let start = 0; start < count;) {
    let end = min(start + CHUNK_RECORDS, count);
    const context = load<i32>(records + (end - 1) * recordBytes, PARENT);
    while (end < count && load<i32>(records + end * recordBytes, PARENT) === context) end++;
    countLevels(depth + 1, records + start * recordBytes, source, end - start);
    start = end;
  }
}

/** By parent and then by one more word, without those that have reached `<s>`. Returns how many. */
function sortRecords(depth: i32, source: usize, into: usize, sourceCount: i32): i32 {
  const bytes = recordBytes;
  const firstParent = load<i32>(source, PARENT);
  const parentBits = bitsFor(load<i32>(source + (sourceCount - 1) * bytes, PARENT) - firstParent);
  const count = makeItems(source, sourceCount, CONTEXT + 4 * depth, firstParent);
  const sorted = sortItems(items, spareItems, count, parentBits + wordBits);
  for (let item = sorted; item < sorted + count * ITEM_BYTES; item += ITEM_BYTES, into += bytes) {
    const record = source + (load<i32>(item) & RECORD_MASK) * bytes;
    v128.store(into, v128.load(record));
    for (let at = 16; at < bytes; at += 16) v128.store(into + at, v128.load(record + at));
  }
  return count;
}

function makeItems(record: usize, count: i32, field: i32, firstParent: i32): i32 {
  const bytes = recordBytes;
  const parentShift = <u64>wordBits;
  const ended = begin;
  let item = items;
  for (let index = 0; index < count; index++, record += bytes) {
    const parent = <u64>(load<u32>(record, PARENT) - firstParent);
    const key = (parent << parentShift) | load<u32>(record + field);
    store<u64>(item, (key << KEY_SHIFT) | index);
    item += ITEM_BYTES * i32(load<i32>(record + field - 4) !== ended);
  }
  return <i32>((item - items) / ITEM_BYTES);
}

/** Every record writes its context and its entry; only a new one moves on to a new place. */
function addNgrams(depth: i32, record: usize, count: i32): void {
  const firstContext = load<i32>(contextCounts + 4 * depth);
  const firstEntry = load<i32>(arrayOf(depth, STARTS) + 4 * firstContext);
  const end = record + count * recordBytes;
  store<i32>(contextCounts + 4 * depth, addContexts(depth, record, end, firstContext));
  addEntries(depth, record, end, firstEntry);
}

/** Returns the number of contexts so far. */
function addContexts(depth: i32, record: usize, end: usize, firstContext: i32): i32 {
  const bytes = recordBytes;
  const firstWords = arrayOf(depth, FIRST_WORDS);
  const parents = arrayOf(depth, PARENTS);
  let context = firstContext - 1;
  for (let last: i64 = -1; record < end; record += bytes) {
    const parent = load<i32>(record, PARENT);
    const firstWord = load<i32>(record + 4 * depth, CONTEXT);
    const key = ((<i64>parent) << 32) | firstWord;
    context += i32(key !== last);
    last = key;
    store<i32>(parents + 4 * context, parent);
    store<i32>(firstWords + 4 * context, firstWord);
    store<i32>(record, context, PARENT);
  }
  return context + 1;
}

function addEntries(depth: i32, record: usize, end: usize, firstEntry: i32): void {
  const bytes = recordBytes;
  const starts = arrayOf(depth, STARTS);
  const words = arrayOf(depth, WORDS);
  const lower = arrayOf(depth, LOWER);
  const counts = arrayOf(depth, COUNTS);
  let entry = firstEntry - 1;
  let sum = 0;
  for (let last: i64 = -1; record < end; record += bytes) {
    const context = load<i32>(record, PARENT);
    const word = load<i32>(record, WORD);
    const key = ((<i64>context) << 32) | word;
    const isNew = i32(key !== last);
    last = key;
    entry += isNew;
    sum = (sum & (isNew - 1)) + load<i32>(record, WEIGHT);
    store<i32>(starts + 4 * context, entry + 1, 4);
    store<i32>(words + 4 * entry, word);
    store<i32>(lower + 4 * entry, load<i32>(record, ENTRY));
    store<i32>(counts + 4 * entry, sum);
    store<i32>(record, entry, ENTRY);
  }
}
