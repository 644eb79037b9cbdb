// Writes the lines of an ARPA file. Each store may reach 16 bytes past what it writes.
import { writeNumber } from './host';

/**
 * A word's slot has the word and a space, and their length in its last byte. If they do not fit,
 * that byte is 0, and the slot has the word's address and length.
 */
const SLOT_BYTES = 16;

const TAB = 0x09;
const LINE_FEED = 0x0a;
const SPACE = 0x20;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;

/** Seven decimals give back the very float for any value of at least 1. */
const SCALE = 1e7;

const LOW_BITS_OF_HALVES: u64 = ((<u64>0x7f) << 32) | 0x7f;
const LOW_BITS_OF_QUARTERS: u64 = ((<u64>0x000f000f) << 32) | 0x000f000f;
const ZEROES: u64 = ((<u64>0x30303030) << 32) | 0x30303030;

/** Leaves out every n-gram and weight that is NaN. Returns the address after the last line. */
export function writeNgrams(
  at: usize,
  slots: usize,
  count: i32,
  length: i32,
  words: usize,
  logProbabilities: usize,
  backoffs: usize,
): usize {
  let fetched = 0;
  for (let word = words; word < words + 4 * count * length; word += 4) {
    fetched ^= load<i32>(slots + load<u32>(word) * SLOT_BYTES);
  }
  // Without an effect, those early loads, whose cache misses overlap, would be optimised away.
  store<i32>(at, fetched);
  for (let index = 0; index < count; index++, words += 4 * length) {
    const logProbability = load<f32>(logProbabilities + 4 * index);
    if (isNaN(logProbability)) continue;
    at = inline.always(putNumber(at, logProbability));
    store<u8>(at++, TAB);
    for (let word = words; word < words + 4 * length; word += 4) {
      at = inline.always(putWord(at, slots + load<u32>(word) * SLOT_BYTES));
    }
    const backoff = load<f32>(backoffs + 4 * index);
    if (!isNaN(backoff)) {
      store<u8>(at - 1, TAB);
      at = inline.always(putNumber(at, backoff)) + 1;
    }
    store<u8>(at - 1, LINE_FEED);
  }
  return at;
}

/** With a space after it. */
function putWord(at: usize, slot: usize): usize {
  v128.store(at, v128.load(slot));
  const bytes = load<u8>(slot, SLOT_BYTES - 1);
  if (bytes !== 0) return at + bytes;
  const length = load<u32>(slot, 4);
  memory.copy(at, load<u32>(slot), length);
  store<u8>(at + length, SPACE);
  return at + length + 1;
}

function putNumber(at: usize, value: f32): usize {
  const rounded = abs(<f64>value) * SCALE + 0.5;
  if (rounded >= 10 * SCALE) return writeNumber(at, value);
  const whole = <u32>rounded;
  if (whole === 0) {
    store<u8>(at, ZERO);
    return at + 1;
  }
  store<u8>(at, MINUS);
  at += usize(value < 0);
  const digits = inline.always(eightDigits(whole));
  store<u8>(at, <u8>digits);
  store<u64>(at, (digits & ~0xff) | POINT, 1);
  return at + 9;
}

/** Splits a number into halves, quarters and digits, each step for all the parts at once. */
function eightDigits(value: u32): u64 {
  const high = value / 10000;
  const halves = (<u64>high) | ((<u64>(value - 10000 * high)) << 32);
  const hundreds = ((halves * 10486) >> 20) & LOW_BITS_OF_HALVES;
  const quarters = hundreds | ((halves - 100 * hundreds) << 16);
  const tens = ((quarters * 103) >> 10) & LOW_BITS_OF_QUARTERS;
  return (tens | ((quarters - 10 * tens) << 8)) + ZEROES;
}
