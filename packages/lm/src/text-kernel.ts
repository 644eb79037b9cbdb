import { readFileSync } from 'node:fs';
import type { Sentences, TextBlock } from '@noisy-channel/corpus';
import type { NgramBatch } from './tables/ngram-buckets.js';

/** What can be wrong with a line of n-grams, in the order of the kernel's codes. */
const FAULTS = ['too-few-words', 'too-many-fields', 'unlisted-word', 'above-zero'] as const;
export type Fault = (typeof FAULTS)[number];

/** What the kernel asks of its user, each time about a stretch of the block. */
export interface KernelHost {
  /** A word's id, or a negative number. The answer is remembered. */
  lookUp(bytes: Buffer, start: number, end: number): number;
  /** These two serve `readNgrams` alone. */
  readNumber?(start: number, end: number): number;
  fail?(fault: Fault, start: number, end: number): never;
}

/** The exports of assembly/index.ts. */
interface Exports extends Record<
  'useCache' | 'readWords' | 'readNgrams',
  (...parameters: number[]) => number
> {
  stoppedAt: { value: number };
  linesPassed: { value: number };
}

interface Memory {
  buffer: SharedArrayBuffer;
  grow(pages: number): number;
}

/** Node has this global, but only the DOM's typings declare it. */
declare const WebAssembly: {
  Memory: new (limits: object) => Memory;
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Exports };
};

const PAGE_BYTES = 2 ** 16;
const SLOT_BYTES = 16;
const MOST_SLOT_BITS = 22;
/** The kernel reads this far past the end of the text. */
const OVERREACH = 32;

let compiled: object | undefined;

/** Turns blocks of text into word ids or n-grams with SIMD. */
export class TextKernel {
  // Shared, because growing any other kind makes V8 check every array access of the thread.
  private readonly memory: Memory = new WebAssembly.Memory({
    initial: 1,
    maximum: 2 ** 15,
    shared: true,
  });
  private readonly exports: Exports;
  /** The addresses of the block, and of the room for results after it. */
  private readonly text: number;
  private results: number = 0;
  private bytes: Buffer = Buffer.alloc(0);

  /** @param wordCount About how many different words there will be. */
  constructor(host: KernelHost, wordCount: number) {
    const slotBits = Math.min(MOST_SLOT_BITS, Math.ceil(Math.log2(2 * wordCount + 256)));
    const text = (this.text = 2 * PAGE_BYTES + SLOT_BYTES * 2 ** slotBits);
    compiled ??= new WebAssembly.Module(
      readFileSync(new URL('../dist/text.wasm', import.meta.url)),
    );
    this.exports = new WebAssembly.Instance(compiled, {
      env: { memory: this.memory },
      host: {
        lookUp: (start: number, end: number) => host.lookUp(this.bytes, start - text, end - text),
        readNumber: (start: number, end: number) => host.readNumber?.(start - text, end - text),
        fail: (code: number, start: number, end: number) => {
          host.fail?.(FAULTS[code], start - text, end - text);
        },
      },
    }).exports;
    this.exports.useCache(PAGE_BYTES, slotBits);
  }

  /** The block's lines as ids. They last until the next call. */
  readWords({ bytes, lines }: TextBlock): Sentences {
    this.load(bytes);
    const offsets = this.integers(this.results, lines + 2);
    const tokens = this.integers(this.results + offsets.byteLength, bytes.length >> 1);
    offsets[0] = 0;
    this.exports.readWords(
      this.text,
      this.text + bytes.length,
      tokens.byteOffset,
      this.results + 4,
    );
    return { tokens: tokens.subarray(0, offsets[lines]), offsets: offsets.subarray(0, lines + 1) };
  }

  /** Reads up to `most` n-grams from `start` on, but not past a heading. They last until the next call. */
  readNgrams(
    bytes: Buffer,
    start: number,
    length: number,
    most: number,
  ): NgramBatch & { end: number; lines: number } {
    if (bytes !== this.bytes) this.load(bytes);
    const { text, results, exports } = this;
    const words = this.integers(results + 8 * most, length * most);
    const logProbabilities = new Float32Array(words.buffer, results, most);
    const backoffs = new Float32Array(words.buffer, results + 4 * most, most);
    const addresses = [words, logProbabilities, backoffs].map((array) => array.byteOffset);
    const count = exports.readNgrams(text + start, text + bytes.length, length, most, ...addresses);
    const end = exports.stoppedAt.value - text;
    return { count, words, logProbabilities, backoffs, end, lines: exports.linesPassed.value };
  }

  private load(bytes: Buffer): void {
    this.bytes = bytes;
    this.results = this.text + 4 * Math.ceil(bytes.length / 4) + OVERREACH;
    // Buffer's own copy is a plain memcpy, which `set` on shared memory is not.
    bytes.copy(new Uint8Array(this.integers(this.results, 0).buffer, this.text));
  }

  private integers(address: number, length: number): Int32Array {
    const { memory } = this;
    const missing = address + 4 * length - memory.buffer.byteLength;
    if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
    return new Int32Array(memory.buffer, address, length);
  }
}
