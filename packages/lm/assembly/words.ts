// Finds words and their ids without a loop over their bytes, whose end no processor can predict.
// A cache of the ids that the host has given answers nearly every word from one cache line.

import { lookUp } from './host';

/** A slot is a key of twelve bytes and an id. The key is the word itself, if that fits. */
const KEY_BYTES = 12;
const SLOT_BYTES = 16;
/** A new word takes the last of these slots if all are full. */
const MOST_TRIES = 4;

const FIRST_FACTOR: u64 = ((<u64>0x2545f491) << 32) | 0x4f6cdd1d;
const SECOND_FACTOR: u64 = ((<u64>0x5851f42d) << 32) | 0x4c957f2d;

/** Words wait here, so that their cache misses overlap. Past `QUEUE_FULL` there is room for a line. */
export const QUEUE: usize = memory.data(2 * 128 * SLOT_BYTES, 16);
export const QUEUE_FULL: usize = QUEUE + 128 * SLOT_BYTES;

let slots: usize = 0;
let slotShift: u64 = 0;

/** @param address Zeroed room for `2 ** bits + 4` slots. */
export function useCache(address: usize, bits: i32): void {
  slots = address;
  slotShift = 64 - bits;
}

export function isSpace(byte: u32): bool {
  return (byte === 32) | (byte - 9 <= 4);
}

/** A bit for each byte of white space among sixteen. */
function spacesAt(at: usize): i32 {
  const bytes = v128.load(at);
  const controls = i8x16.le_u(i8x16.sub(bytes, i8x16.splat(9)), i8x16.splat(4));
  return i8x16.bitmask(v128.or(controls, i8x16.eq(bytes, i8x16.splat(32))));
}

export function fieldEnd(at: usize): usize {
  let spaces = inline.always(spacesAt(at));
  while (spaces === 0) {
    at += 16;
    spaces = inline.always(spacesAt(at));
  }
  return at + ctz(spaces);
}

/** All ones in the first `count` bytes, up to 127. */
export function firstBytes(count: usize): v128 {
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return i8x16.lt_s(places, i8x16.splat(<i8>count));
}

/** Puts a word's key and address at the end of the queue, and returns the new end. */
export function enqueue(queued: usize, start: usize, end: usize): usize {
  v128.store(queued, v128.and(v128.load(start), inline.always(firstBytes(end - start))));
  if (end - start > <usize>KEY_BYTES) v128.store(queued, fingerprint(start, end));
  store<u32>(queued, start, KEY_BYTES);
  return queued + SLOT_BYTES;
}

/** Stores the ids of the words in the queue, and returns where the next id belongs. */
export function resolve(queued: usize, ids: usize): usize {
  for (let key = QUEUE, id = ids; key < queued; key += SLOT_BYTES, id += 4) {
    const hash = load<u64>(key) * FIRST_FACTOR + <u64>load<u32>(key, 8) * SECOND_FACTOR;
    store<u32>(id, slots + <usize>(hash >> slotShift) * SLOT_BYTES);
  }
  const end = ids + (queued - QUEUE) / 4;
  let fetched = 0;
  for (let id = ids; id < end; id += 4) fetched ^= load<i32>(load<u32>(id));
  // Without an effect, those early loads would be optimised away.
  store<i32>(queued, fetched);
  for (let key = QUEUE; key < queued; key += SLOT_BYTES, ids += 4) {
    let slot: usize = load<u32>(ids);
    if (!inline.always(holds(slot, key))) slot = probe(slot, key);
    store<i32>(ids, load<i32>(slot, KEY_BYTES));
  }
  return end;
}

function holds(slot: usize, key: usize): bool {
  return ((load<i64>(slot) ^ load<i64>(key)) | (load<u32>(slot, 8) ^ load<u32>(key, 8))) === 0;
}

/** The slot of a word that is not in its first one, filled by the host if need be. */
function probe(slot: usize, key: usize): usize {
  for (let tries = 1; tries < MOST_TRIES && load<i64>(slot) !== 0; tries++) {
    slot += SLOT_BYTES;
    if (inline.always(holds(slot, key))) return slot;
  }
  const start = load<u32>(key, KEY_BYTES);
  const id = lookUp(start, fieldEnd(start));
  v128.store(slot, i32x4.replace_lane(v128.load(key), 3, id));
  return slot;
}

/** 88 bits of hash after the byte 0xff, which no word of UTF-8 starts with. */
function fingerprint(start: usize, end: usize): v128 {
  let head: u64 = end - start;
  let tail: u64 = 0;
  for (let at = start; at < end; at += 8) {
    const bytes = load<u64>(min(at, end - 8));
    head = (head ^ bytes) * FIRST_FACTOR;
    head ^= head >> 29;
    tail = (tail + bytes) * SECOND_FACTOR;
    tail ^= tail >> 31;
  }
  return i64x2(head | 0xff, tail);
}
