import type { Sentences, TextBlock } from '@noisy-channel/corpus';
import { Kernel } from './kernel.js';
import { MAX_ORDER } from './model/automaton.js';
import { BATCH_NGRAMS, type NgramBatch } from './tables/ngram-batch.js';

/** What can be wrong with a line of n-grams, in the order of the kernel's codes. */
const FAULTS = ['too-few-words', 'too-many-fields', 'above-zero'] as const;
export type Fault = (typeof FAULTS)[number];

/** What the kernel asks of its user, each time about a stretch of the block. */
export interface KernelHost {
  /** A word's id, or a negative number. The answer is remembered. */
  lookUp(bytes: Buffer, start: number, end: number): number;
  /** These two serve `readNgrams` alone. */
  readNumber?(start: number, end: number): number;
  fail?(fault: Fault, start: number, end: number): never;
}

type Arrays = 'cache' | 'text' | 'words' | 'offsets' | 'logProbabilities' | 'backoffs';

const SLOT_BYTES = 16;
const MOST_SLOT_BITS = 22;
/** Blocks differ in length by a line or so, which should not need a new kernel each time. */
const SPARE_BYTES = 2 ** 16;

/** Turns blocks of text into word ids or n-grams with SIMD. Each result lasts until the next call. */
export class TextKernel {
  private readonly slotBits: number;
  private capacity: number = SPARE_BYTES;
  private kernel: Kernel<Arrays>;
  /** The block that is being read, in the kernel's memory. */
  private block: Buffer = Buffer.alloc(0);

  /** @param wordCount About how many different words there will be. */
  constructor(
    private readonly host: KernelHost,
    wordCount: number,
  ) {
    this.slotBits = Math.min(MOST_SLOT_BITS, Math.ceil(Math.log2(2 * wordCount + 256)));
    this.kernel = this.createKernel();
  }

  /** For `readBlocks`: puts a block together in the only place where the kernel can read it. */
  join(pieces: readonly Uint8Array[]): Omit<TextBlock, 'firstLine'> {
    const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
    if (length > this.capacity) {
      this.capacity = length + SPARE_BYTES;
      this.kernel = this.createKernel();
    }
    const bytes = this.kernel.bytes('text', length);
    let filled = 0;
    for (const piece of pieces) {
      bytes.set(piece, filled);
      filled += piece.length;
    }
    const start = bytes.byteOffset;
    return { bytes, lines: this.kernel.routines.countLines(start, start + length) };
  }

  /** The lines of a joined block as ids. */
  readWords({ bytes, lines }: TextBlock): Sentences {
    const { kernel } = this;
    const start = (this.block = bytes).byteOffset;
    kernel.routines.readWords(start, start + bytes.length, kernel.at.words, kernel.at.offsets + 4);
    const offsets = kernel.integers('offsets', lines + 1);
    return { tokens: kernel.integers('words', offsets[lines]), offsets };
  }

  /** Reads a batch of n-grams from `start` on, but not past a heading. */
  readNgrams(
    bytes: Buffer,
    start: number,
    length: number,
  ): NgramBatch & { end: number; lines: number } {
    const { routines, at } = this.kernel;
    const text = (this.block = bytes).byteOffset;
    const arrays = [at.words, at.logProbabilities, at.backoffs];
    const count = routines.readNgrams(
      text + start,
      text + bytes.length,
      length,
      BATCH_NGRAMS,
      ...arrays,
    );
    return {
      count,
      words: this.kernel.integers('words', count * length),
      logProbabilities: this.kernel.floats('logProbabilities', count),
      backoffs: this.kernel.floats('backoffs', count),
      end: routines.stoppedAt.value - text,
      lines: routines.linesPassed.value,
    };
  }

  private createKernel(): Kernel<Arrays> {
    const { host, capacity, slotBits } = this;
    const place = (address: number): number => address - this.block.byteOffset;
    const kernel = new Kernel(
      {
        cache: SLOT_BYTES * 2 ** slotBits,
        text: capacity,
        words: 4 * Math.max(capacity / 2, BATCH_NGRAMS * MAX_ORDER),
        offsets: 4 * capacity,
        logProbabilities: 4 * BATCH_NGRAMS,
        backoffs: 4 * BATCH_NGRAMS,
      },
      {
        lookUp: (start, end) => host.lookUp(this.block, place(start), place(end)),
        readNumber: (start, end) => host.readNumber?.(place(start), place(end)),
        fail: (code, start, end) => {
          host.fail?.(FAULTS[code], place(start), place(end));
        },
      },
    );
    kernel.routines.useCache(kernel.at.cache, slotBits);
    return kernel;
  }
}
