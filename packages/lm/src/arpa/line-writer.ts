import type { Vocabulary } from '@noisy-channel/corpus';
import { Kernel } from '../kernel.js';
import {
  BATCH_NGRAMS,
  spellEntries,
  type NgramBatch,
  type WeightedEntries,
} from '../tables/ngram-batch.js';
import type { Contexts } from '../tables/section.js';

const SPACE = 0x20;
/** As in assembly/write.ts. */
const SLOT_BYTES = 16;
const CHUNK_BYTES = 2 ** 20;
/** Two numbers as long as a float can make them. */
const NUMBER_BYTES = 64;

type Arrays = 'spellings' | 'slots' | 'words' | 'logProbabilities' | 'backoffs' | 'text';

/** Formats n-grams into chunks of text, each of which lasts until the next. */
export class LineWriter {
  private readonly kernel: Kernel<Arrays>;
  private readonly text: Buffer;
  /** How many lines are sure to fit in the room after a chunk. */
  private readonly linesAtOnce: number;
  private filled: number = 0;

  constructor(vocabulary: Vocabulary, order: number) {
    const { offsets, size } = vocabulary;
    let longestWord = 0;
    for (let word = 0; word < size; word++) {
      longestWord = Math.max(longestWord, offsets[word + 1] - offsets[word]);
    }
    const longestLine = NUMBER_BYTES + order * (longestWord + 1);
    this.linesAtOnce = Math.ceil(CHUNK_BYTES / longestLine);
    const sizes = {
      spellings: offsets[size],
      slots: size * SLOT_BYTES,
      words: 4 * order * BATCH_NGRAMS,
      logProbabilities: 4 * BATCH_NGRAMS,
      backoffs: 4 * BATCH_NGRAMS,
      text: CHUNK_BYTES + this.linesAtOnce * longestLine,
    };
    this.kernel = new Kernel(sizes, {
      writeNumber: (at, value) =>
        at + this.text.write(String(Number(value.toFixed(6))), at - this.text.byteOffset),
    });
    this.text = this.kernel.bytes('text', sizes.text);
    this.fillSlots(vocabulary);
  }

  /** The lines of some entries, as far as they fill chunks. */
  *write(contexts: readonly Contexts[], entries: WeightedEntries): Generator<Uint8Array> {
    const length = contexts.length + 1;
    const words = this.kernel.integers('words', length * BATCH_NGRAMS);
    for (const batch of spellEntries(contexts, entries, words))
      yield* this.writeBatch(batch, length);
  }

  /** The lines that have not filled a chunk. */
  flush(): Uint8Array {
    const chunk = this.text.subarray(0, this.filled);
    this.filled = 0;
    return chunk;
  }

  private *writeBatch(
    { count, logProbabilities, backoffs }: NgramBatch,
    length: number,
  ): Generator<Uint8Array> {
    const { kernel, linesAtOnce } = this;
    const { routines, at } = kernel;
    kernel.put('logProbabilities', logProbabilities);
    kernel.floats('backoffs', count).fill(NaN, backoffs.length).set(backoffs);
    for (let first = 0; first < count; first += linesAtOnce) {
      const end = routines.writeNgrams(
        at.text + this.filled,
        at.slots,
        Math.min(linesAtOnce, count - first),
        length,
        at.words + 4 * first * length,
        at.logProbabilities + 4 * first,
        at.backoffs + 4 * first,
      );
      this.filled = end - at.text;
      if (this.filled >= CHUNK_BYTES) yield this.flush();
    }
  }

  private fillSlots({ bytes, offsets, size }: Vocabulary): void {
    const { kernel } = this;
    kernel.put('spellings', bytes.subarray(0, offsets[size]));
    const slots = kernel.bytes('slots', size * SLOT_BYTES);
    for (let word = 0, slot = 0; word < size; word++, slot += SLOT_BYTES) {
      const length = offsets[word + 1] - offsets[word];
      if (length + 1 < SLOT_BYTES) {
        for (let at = 0; at < length; at++) slots[slot + at] = bytes[offsets[word] + at];
        slots[slot + length] = SPACE;
        slots[slot + SLOT_BYTES - 1] = length + 1;
      } else {
        slots.writeInt32LE(kernel.at.spellings + offsets[word], slot);
        slots.writeInt32LE(length, slot + 4);
      }
    }
  }
}
