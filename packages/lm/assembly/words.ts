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

export function idOf(start: usize, end: usize): i32 {
  let key = v128.and(v128.load(start), inline.always(firstBytes(end - start)));
  if (end - start > <usize>KEY_BYTES) key = fingerprint(start, end);
  const head = i64x2.extract_lane(key, 0);
  const tail = i32x4.extract_lane(key, 2);
  const hash = <u64>head * FIRST_FACTOR + <u64>tail * SECOND_FACTOR;
  let slot = slots + <usize>(hash >> slotShift) * SLOT_BYTES;
  for (let tries = 1; ((load<i64>(slot) ^ head) | (load<i32>(slot, 8) ^ tail)) !== 0; tries++) {
    if (load<i64>(slot) === 0 || tries === MOST_TRIES) return ask(start, end, slot, head, tail);
    slot += SLOT_BYTES;
  }
  return load<i32>(slot, KEY_BYTES);
}

function ask(start: usize, end: usize, slot: usize, head: i64, tail: i32): i32 {
  const id = lookUp(start, end);
  store<i64>(slot, head);
  store<i32>(slot, tail, 8);
  store<i32>(slot, id, KEY_BYTES);
  return id;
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
