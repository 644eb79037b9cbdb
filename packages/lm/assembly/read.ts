// Reads lines of text that end in a line feed and have 16 bytes of room after them.
import { fail, readNumber } from './host';
import { enqueue, fieldEnd, firstBytes, isSpace, QUEUE, QUEUE_FULL, resolve } from './words';

// The places of `FAULTS` in src/text-kernel.ts.
const TOO_FEW_WORDS = 0;
const TOO_MANY_FIELDS = 1;
const ABOVE_ZERO = 2;

const LINE_FEED = 0x0a;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const BACKSLASH = 0x5c;

/** IRSTLM's rounding gives log probabilities a little above 0. */
const MOST_ROUNDING: f32 = 0.01;

/** Where `readNgrams` stopped, and how many line feeds it passed. */
export let stoppedAt: usize = 0;
export let linesPassed: i32 = 0;

export function countLines(at: usize, end: usize): i32 {
  let lines = 0;
  for (; at + 16 <= end; at += 16) {
    lines += popcnt(i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(<i8>LINE_FEED))));
  }
  for (; at < end; at++) lines += i32(load<u8>(at) === LINE_FEED);
  return lines;
}

/** Stores the id of each word, and for each line how many words there are up to its end. */
export function readWords(at: usize, end: usize, words: usize, lineEnds: usize): void {
  let queued = QUEUE;
  for (let count = 0; at < end; at++) {
    if (!inline.always(isSpace(load<u8>(at)))) {
      const start = at;
      at = inline.always(fieldEnd(start));
      queued = inline.always(enqueue(queued, start, at));
      count++;
    }
    store<i32>(lineEnds, count);
    lineEnds += 4 * i32(load<u8>(at) === LINE_FEED);
    if (queued < QUEUE_FULL) continue;
    words = resolve(queued, words);
    queued = QUEUE;
  }
  resolve(queued, words);
}

/** Reads up to `most` n-grams of an ARPA file, but not past a heading. Returns how many. */
export function readNgrams(
  at: usize,
  end: usize,
  length: i32,
  most: i32,
  words: usize,
  logProbabilities: usize,
  backoffs: usize,
): i32 {
  let count = 0;
  let lines = 0;
  let queued = QUEUE;
  for (; count < most; at++, lines++) {
    if (at === end) break;
    at = inline.always(skipBlanks(at));
    if (load<u8>(at) === BACKSLASH) break;
    if (load<u8>(at) === LINE_FEED) continue;
    let start = at;
    at = inline.always(fieldEnd(start));
    const logProbability = inline.always(numberIn(start, at));
    if (logProbability > MOST_ROUNDING) fail(ABOVE_ZERO, start, at);
    store<f32>(logProbabilities + 4 * count, logProbability > 0 ? 0 : logProbability);
    for (let word = 0; word < length; word++) {
      start = inline.always(nextField(at));
      if (load<u8>(start) === LINE_FEED) fail(TOO_FEW_WORDS, start, start);
      at = inline.always(fieldEnd(start));
      queued = inline.always(enqueue(queued, start, at));
    }
    let backoff: f32 = 0;
    at = start = inline.always(nextField(at));
    if (load<u8>(start) !== LINE_FEED) {
      at = inline.always(fieldEnd(start));
      backoff = inline.always(numberIn(start, at));
      at = inline.always(nextField(at));
      if (load<u8>(at) !== LINE_FEED) fail(TOO_MANY_FIELDS, at, at);
    }
    store<f32>(backoffs + 4 * count++, backoff);
    if (queued < QUEUE_FULL) continue;
    words = resolve(queued, words);
    queued = QUEUE;
  }
  resolve(queued, words);
  stoppedAt = at;
  linesPassed = lines;
  return count;
}

/** Stops at a field or a line feed. */
function skipBlanks(at: usize): usize {
  while (load<u8>(at) <= 32 && load<u8>(at) !== LINE_FEED && isSpace(load<u8>(at))) at++;
  return at;
}

/** {@link skipBlanks} from the white space that ends a field. */
function nextField(at: usize): usize {
  return load<u8>(at) === LINE_FEED ? at : inline.always(skipBlanks(at + 1));
}

/** Reads one digit, a point and up to 14 decimals all at once. A float has no use for more. */
function numberIn(start: usize, end: usize): f32 {
  const negative = load<u8>(start) === MINUS;
  const first = start + i32(negative);
  const length = end - first;
  const kept = v128.and(
    inline.always(firstBytes(min<usize>(length, 16))),
    i8x16(-1, 0, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1),
  );
  const digits = v128.and(i8x16.sub(v128.load(first), i8x16.splat(<i8>ZERO)), kept);
  const shaped = (length === 1) | ((length > 1) & (load<u8>(first, 1) === POINT));
  if (!shaped || v128.any_true(i8x16.gt_u(digits, i8x16.splat(9)))) return readNumber(start, end);
  for (let at = first + 16; at < end; at++) {
    if (<u32>load<u8>(at) - ZERO > 9) return readNumber(start, end);
  }
  const pairs = i16x8.narrow_i32x4_s(
    i32x4.dot_i16x8_s(i16x8.extend_low_i8x16_u(digits), i16x8(1, 0, 10, 1, 10, 1, 10, 1)),
    i32x4.dot_i16x8_s(i16x8.extend_high_i8x16_u(digits), i16x8(10, 1, 10, 1, 10, 1, 10, 1)),
  );
  const fours = i32x4.dot_i16x8_s(pairs, i16x8(100, 1, 100, 1, 100, 1, 100, 1));
  const high = i32x4.extract_lane(fours, 0) * 10000 + i32x4.extract_lane(fours, 1);
  const low = i32x4.extract_lane(fours, 2) * 10000 + i32x4.extract_lane(fours, 3);
  const whole = <i64>high * 100000000 + low;
  return <f32>(<f64>select<i64>(-whole, whole, negative) / 1e14);
}
