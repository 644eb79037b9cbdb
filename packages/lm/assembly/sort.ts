/** An item is a key above the number of a record. */
export const ITEM_BYTES = 8;
export const KEY_SHIFT = 28;
export const RECORD_MASK = (1 << KEY_SHIFT) - 1;

const MOST_DIGIT_BITS = 11;
const LEAST_DIGIT_BITS = 4;
const PLACES = memory.data(4 << MOST_DIGIT_BITS, 16);

export function bitsFor(largest: i32): i32 {
  return 32 - clz(largest);
}

/** A stable radix sort by a key of this many bits. Returns where the items end up. */
export function sortItems(items: usize, spareItems: usize, count: i32, bits: i32): usize {
  if (bits === 0) return items;
  const mostBits = max(LEAST_DIGIT_BITS, min(MOST_DIGIT_BITS, bitsFor(count)));
  const passes = (bits + mostBits - 1) / mostBits;
  const digitBits = (bits + passes - 1) / passes;
  let from = items;
  for (let pass = 0; pass < passes; pass++) {
    const into = from === items ? spareItems : items;
    scatter(from, from + count * ITEM_BYTES, into, KEY_SHIFT + pass * digitBits, digitBits);
    from = into;
  }
  return from;
}

function scatter(from: usize, end: usize, into: usize, shift: u64, bits: i32): void {
  const mask = (1 << bits) - 1;
  memory.fill(PLACES, 0, 4 << bits);
  for (let item = from; item < end; item += ITEM_BYTES) {
    const digit = 4 * ((<i32>(load<u64>(item) >> shift)) & mask);
    store<u32>(digit, load<u32>(digit, PLACES) + ITEM_BYTES, PLACES);
  }
  for (let digit = 0; digit < 4 << bits; digit += 4) {
    const bytes = load<u32>(digit, PLACES);
    store<u32>(digit, into, PLACES);
    into += bytes;
  }
  for (let item = from; item < end; item += ITEM_BYTES) {
    const value = load<u64>(item);
    const digit = 4 * ((<i32>(value >> shift)) & mask);
    const place = load<u32>(digit, PLACES);
    store<u32>(digit, place + ITEM_BYTES, PLACES);
    store<u64>(place, value);
  }
}
