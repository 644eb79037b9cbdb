import { lineError, type NoisyError } from '@noisy-channel/core';
import type { TextBlock } from '@noisy-channel/corpus';
import type { NgramBatch } from '../tables/ngram-batch.js';
import { TextKernel, type Fault, type KernelHost } from '../text-kernel.js';
import { IMPOSSIBLE } from '../words.js';

export const CURE = 'Copy or write the file again.';

const LINE_FEED = 0x0a;
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const MINUS_INFINITY = /^-(inf(inity)?|1\.#inf0*)$/i;
const MOST_QUOTED = 60;

/** Reads the lines of an ARPA file, a block at a time. */
export class NgramParser {
  /** The number of the line that is next. */
  line: number = 1;
  private bytes: Buffer = Buffer.alloc(0);
  private at: number = 0;
  private length: number = 0;

  constructor(private readonly name: string) {}

  get atEnd(): boolean {
    return this.at === this.bytes.length;
  }

  start({ bytes, firstLine }: TextBlock): void {
    this.bytes = bytes;
    this.at = 0;
    this.line = firstLine;
  }

  error(problem: string, line: number = this.line): NoisyError {
    return lineError(this.name, line, problem);
  }

  /** The next line as text, without white space around it. */
  readLine(): string {
    const start = this.at;
    this.at = this.bytes.indexOf(LINE_FEED, start) + 1;
    this.line++;
    return this.bytes.toString('utf8', start, this.at).trim();
  }

  /** A kernel for {@link readNgrams} that numbers words with `lookUp`, and refuses those below 0. */
  createKernel(lookUp: KernelHost['lookUp'], wordCount: number): TextKernel {
    const host: KernelHost = {
      lookUp: (bytes, start, end) => {
        const id = lookUp(bytes, start, end);
        if (id >= 0) return id;
        throw this.errorAt(start, `${this.quote(start, end)} is not among the 1-grams. ${CURE}`);
      },
      readNumber: (start, end) => this.readNumber(start, end),
      fail: (fault, start, end) => {
        throw this.errorAt(start, this.describe(fault, start, end));
      },
    };
    return new TextKernel(host, wordCount);
  }

  /** Hands the rest of the block to another kernel. */
  moveTo(kernel: TextKernel): void {
    this.start({ ...kernel.join([this.bytes.subarray(this.at)]), firstLine: this.line });
  }

  /** A batch of n-grams, which a heading or the end of the block cuts short. */
  readNgrams(kernel: TextKernel, length: number): NgramBatch {
    this.length = length;
    const batch = kernel.readNgrams(this.bytes, this.at, length);
    this.at = batch.end;
    this.line += batch.lines;
    return batch;
  }

  /** An error about the line of a place in the batch that is being read. */
  private errorAt(place: number, problem: string): NoisyError {
    const passed = this.bytes.subarray(this.at, place).filter((byte) => byte === LINE_FEED);
    return this.error(problem, this.line + passed.length);
  }

  private readNumber(start: number, end: number): number {
    const text = this.bytes.toString('utf8', start, end);
    const value = NUMBER.test(text) ? Math.fround(Number(text)) : NaN;
    if (value === -Infinity || MINUS_INFINITY.test(text)) return IMPOSSIBLE;
    if (Number.isFinite(value)) return value;
    throw this.errorAt(start, `${this.quote(start, end)} is not a number. ${this.lineForm()}`);
  }

  private describe(fault: Fault, start: number, end: number): string {
    switch (fault) {
      case 'too-few-words':
        return `too few words; the file may be cut short. ${this.lineForm()}`;
      case 'too-many-fields':
        return `too many fields. ${this.lineForm()}`;
      case 'above-zero':
        return `${this.quote(start, end)} is above 0, so it is no log10 probability. ${CURE}`;
    }
  }

  private lineForm(): string {
    const words = this.length === 1 ? 'a word' : `${this.length} words`;
    return `A line here has a log probability, ${words} and perhaps a back-off weight.`;
  }

  private quote(start: number, end: number): string {
    return JSON.stringify(this.bytes.toString('utf8', start, Math.min(end, start + MOST_QUOTED)));
  }
}
