import type { Vocabulary } from '@noisy-channel/corpus';
import type { ModelLevel } from '../tables/section.js';

const [TAB, LINE_FEED, SPACE, MINUS, POINT, ZERO] = Buffer.from('\t\n -.0');

/** Seven decimals give back the very float for any value of at least 1. */
const SCALE = 1e7;
const CHUNK_BYTES = 2 ** 20;
/** Two numbers as long as a float can make them, and what a copy may write past its end. */
const SLACK = 128;

/** The four digits of each number below 10000, as they lie in memory. */
const DIGITS = Int32Array.from({ length: 10000 }, (_, value) =>
  Buffer.from(String(value).padStart(4, '0')).readInt32LE(),
);

/** A word's slot has the word and a space, if they fit, and their length in its last byte. */
const SLOT_BYTES = 16;

/**
 * Formats n-grams into chunks of text. Words are copied eight bytes at a time as doubles, which is
 * exact, since valid UTF-8 never has the bit pattern of a NaN.
 */
export class LineWriter {
  private readonly slots: DataView;
  private readonly longestWord: number = 0;
  private output: DataView = new DataView(new ArrayBuffer(0));
  private at: number = 0;

  constructor(private readonly vocabulary: Vocabulary) {
    const { bytes, offsets, size } = vocabulary;
    const slots = new Uint8Array(size * SLOT_BYTES).fill(SPACE);
    for (let word = 0; word < size; word++) {
      const length = offsets[word + 1] - offsets[word];
      const fits = length + 1 < SLOT_BYTES;
      if (fits) slots.set(bytes.subarray(offsets[word], offsets[word + 1]), word * SLOT_BYTES);
      slots[(word + 1) * SLOT_BYTES - 1] = fits ? length + 1 : 0;
      this.longestWord = Math.max(this.longestWord, length);
    }
    this.slots = new DataView(slots.buffer);
  }

  /**
   * The lines of the last level's entries.
   * @param backoffs One for each of those entries, unless they are the model's longest.
   */
  *lines(levels: readonly ModelLevel[], backoffs?: Float32Array): Generator<Uint8Array> {
    const { words } = levels[levels.length - 1];
    const longestLine = SLACK + (levels.length + 1) * (this.longestWord + 1);
    const room = Math.min(CHUNK_BYTES, 1 + 64 * words.length);
    for (const cursor = { context: 0, entry: 0 }; cursor.entry < words.length;) {
      const chunk = Buffer.allocUnsafeSlow(room + longestLine);
      this.output = new DataView(chunk.buffer);
      this.at = 0;
      this.fill(levels, backoffs, cursor, room);
      if (this.at > 0) yield chunk.subarray(0, this.at);
    }
  }

  private fill(
    levels: readonly ModelLevel[],
    backoffs: Float32Array | undefined,
    cursor: { context: number; entry: number },
    room: number,
  ): void {
    const { output } = this;
    const { starts, words, logProbabilities } = levels[levels.length - 1];
    // The unigrams' context has no words.
    const width = levels[0].firstWords.length > 0 ? levels.length : 0;
    let { context, entry } = cursor;
    for (; entry < words.length && this.at < room; entry++) {
      if (Number.isNaN(logProbabilities[entry])) continue;
      // The first step, which is usually the only one, costs no branch.
      context += (starts[context + 1] - entry - 1) >>> 31;
      while (starts[context + 1] <= entry) context++;
      let at = this.writeNumber(this.at, logProbabilities, entry);
      output.setUint8(at++, TAB);
      for (let depth = width - 1, shorter = context; depth >= 0; depth--) {
        const { firstWords, parents } = levels[depth];
        at = this.writeWord(at, firstWords[shorter]);
        shorter = parents[shorter];
      }
      at = this.writeWord(at, words[entry]) - 1;
      if (backoffs !== undefined && !Number.isNaN(backoffs[entry])) {
        output.setUint8(at++, TAB);
        at = this.writeNumber(at, backoffs, entry);
      }
      output.setUint8(at, LINE_FEED);
      this.at = at + 1;
    }
    cursor.context = context;
    cursor.entry = entry;
  }

  /** With a space after it. */
  private writeWord(at: number, word: number): number {
    const { output, slots } = this;
    const slot = word * SLOT_BYTES;
    output.setFloat64(at, slots.getFloat64(slot, true), true);
    output.setFloat64(at + 8, slots.getFloat64(slot + 8, true), true);
    const length = slots.getUint8(slot + SLOT_BYTES - 1);
    return length > 0 ? at + length : this.writeLongWord(at, word);
  }

  private writeLongWord(at: number, word: number): number {
    const { output } = this;
    const { bytes, offsets } = this.vocabulary;
    for (let from = offsets[word]; from < offsets[word + 1]; from++)
      output.setUint8(at++, bytes[from]);
    output.setUint8(at, SPACE);
    return at + 1;
  }

  private writeNumber(at: number, values: Float32Array, index: number): number {
    const { output } = this;
    const rounded = Math.abs(values[index]) * SCALE + 0.5;
    if (rounded >= 10 * SCALE) return this.writeText(at, String(Number(values[index].toFixed(6))));
    const digits = rounded | 0;
    if (digits === 0) return this.writeZero(at);
    if (values[index] < 0) output.setUint8(at++, MINUS);
    const high = (digits / 10000) | 0;
    // The first four digits go one place too far; the whole digit then moves back for the point.
    output.setInt32(at + 1, DIGITS[high], true);
    output.setUint16(at, (DIGITS[high] & 0xff) | (POINT << 8), true);
    output.setInt32(at + 5, DIGITS[digits - 10000 * high], true);
    return at + 9;
  }

  private writeZero(at: number): number {
    this.output.setUint8(at, ZERO);
    return at + 1;
  }

  private writeText(at: number, text: string): number {
    return at + Buffer.from(this.output.buffer).write(text, at);
  }
}
