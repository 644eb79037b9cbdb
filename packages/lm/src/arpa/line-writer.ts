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

/**
 * Formats n-grams into chunks of text. Words are copied eight bytes at a time as doubles, which is
 * exact, since valid UTF-8 never has the bit pattern of a NaN.
 */
export class LineWriter {
  private readonly spellings: DataView;
  private readonly offsets: Int32Array;
  private readonly longestWord: number = 0;
  private output: DataView = new DataView(new ArrayBuffer(0));
  private at: number = 0;

  constructor({ bytes, offsets, size }: Vocabulary) {
    this.offsets = offsets;
    const padded = new Uint8Array(offsets[size] + 8);
    padded.set(bytes.subarray(0, offsets[size]));
    this.spellings = new DataView(padded.buffer);
    for (let word = 0; word < size; word++) {
      this.longestWord = Math.max(this.longestWord, offsets[word + 1] - offsets[word]);
    }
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
    let { context, entry } = cursor;
    for (; entry < words.length && this.at < room; entry++) {
      if (Number.isNaN(logProbabilities[entry])) continue;
      while (starts[context + 1] <= entry) context++;
      let at = this.writeNumber(this.at, logProbabilities, entry);
      output.setUint8(at++, TAB);
      for (let depth = levels.length - 1, shorter = context; depth >= 0; depth--) {
        const { firstWords, parents } = levels[depth];
        if (firstWords.length === 0) break;
        at = this.writeWord(at, firstWords[shorter]);
        output.setUint8(at++, SPACE);
        shorter = parents[shorter];
      }
      at = this.writeWord(at, words[entry]);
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

  private writeWord(at: number, word: number): number {
    const { output, spellings, offsets } = this;
    const start = offsets[word];
    const length = offsets[word + 1] - start;
    let done = 0;
    do output.setFloat64(at + done, spellings.getFloat64(start + done, true), true);
    while ((done += 8) < length);
    return at + length;
  }

  private writeNumber(at: number, values: Float32Array, index: number): number {
    const { output } = this;
    const rounded = Math.abs(values[index]) * SCALE + 0.5;
    if (rounded >= 10 * SCALE) return this.writeText(at, String(Number(values[index].toFixed(6))));
    const digits = rounded | 0;
    if (values[index] < 0 && digits > 0) output.setUint8(at++, MINUS);
    const high = (digits / 10000) | 0;
    // The first four digits go one place too far; the whole digit then moves back for the point.
    output.setInt32(at + 1, DIGITS[high], true);
    output.setUint16(at, (DIGITS[high] & 0xff) | (POINT << 8), true);
    output.setInt32(at + 5, DIGITS[digits - 10000 * high], true);
    let end = at + 9;
    while (output.getUint8(end - 1) === ZERO) end--;
    return end === at + 2 ? at + 1 : end;
  }

  private writeText(at: number, text: string): number {
    return at + Buffer.from(this.output.buffer).write(text, at);
  }
}
