import { lineError, type NoisyError } from '@noisy-channel/core';
import * as corpus from '@noisy-channel/corpus';
import type { NgramBatch } from '../tables/table-builder.js';
import { IMPOSSIBLE } from '../words.js';

const { HASH_START, hashByte, isSpace, NO_WORD } = corpus;

const [LINE_FEED, MINUS, POINT, ZERO, BACKSLASH] = Buffer.from('\n-.0\\');
const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, power) => 10 ** power);
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const MINUS_INFINITY = /^-(inf(inity)?|1\.#inf0*)$/i;
/** IRSTLM's rounding gives log probabilities a little above 0. */
const MOST_ROUNDING = 0.01;

/** Reads the lines of an ARPA file, a block at a time. */
export class NgramParser {
  /** The number of the line that is next. */
  line: number = 1;
  private bytes: Buffer = Buffer.alloc(0);
  private at: number = 0;

  constructor(private readonly name: string) {}

  get atEnd(): boolean {
    return this.at === this.bytes.length;
  }

  start({ bytes, firstLine }: corpus.TextBlock): void {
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

  /** Skips blank lines, and tells whether an n-gram follows in this block. */
  atNgram(): boolean {
    const { bytes } = this;
    let { at } = this;
    for (; at < bytes.length && isSpace(bytes[at]); at++) if (bytes[at] === LINE_FEED) this.line++;
    this.at = at;
    return at < bytes.length && bytes[at] !== BACKSLASH;
  }

  /** Adds the next line to the batch. Only unigrams may bring new words. */
  readNgram(length: number, vocabulary: corpus.Vocabulary, batch: NgramBatch): void {
    const { bytes } = this;
    const { words, logProbabilities, backoffs } = batch;
    const index = batch.count++;
    this.readNumber(logProbabilities, index, length);
    if (logProbabilities[index] > 0) this.clamp(logProbabilities, index);
    let { at } = this;
    for (let place = index * length; place < (index + 1) * length; place++) {
      let byte = bytes[at];
      for (; isSpace(byte); byte = bytes[++at]) {
        if (byte === LINE_FEED) throw this.error(`too few words for a ${length}-gram. ${CURE}`);
      }
      const start = at;
      let hash = HASH_START;
      for (; !isSpace(byte); byte = bytes[++at]) hash = hashByte(hash, byte);
      const word =
        length === 1
          ? vocabulary.intern(bytes, start, at, hash)
          : vocabulary.find(bytes, start, at, hash);
      if (word === NO_WORD)
        throw this.error(`${this.quote(start)} is not among the 1-grams. ${CURE}`);
      words[place] = word;
    }
    this.at = at;
    backoffs[index] = 0;
    if (this.endLine()) return;
    this.readNumber(backoffs, index, length);
    if (!this.endLine()) throw this.error(`too many fields for a ${length}-gram. ${CURE}`);
  }

  /** Skips white space, and tells whether that ended the line. */
  private endLine(): boolean {
    const { bytes } = this;
    for (; isSpace(bytes[this.at]); this.at++) {
      if (bytes[this.at] !== LINE_FEED) continue;
      this.at++;
      this.line++;
      return true;
    }
    return false;
  }

  private readNumber(into: Float32Array, index: number, length: number): void {
    const { bytes } = this;
    const negative = bytes[this.at] === MINUS;
    const start = negative ? this.at + 1 : this.at;
    let at = start;
    let digits = 0;
    let point = -1;
    for (; ; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) digits = 10 * digits + digit;
      else if (digit === POINT - ZERO && point < 0 && at > start) point = at;
      else break;
    }
    if (at === start || at - start > POWERS_OF_TEN.length || !isSpace(bytes[at])) {
      into[index] = this.readOddNumber(length);
      return;
    }
    const size = digits / POWERS_OF_TEN[point < 0 ? 0 : at - point - 1];
    into[index] = negative ? 0 - size : size;
    this.at = at;
  }

  private readOddNumber(length: number): number {
    const start = this.at;
    while (!isSpace(this.bytes[this.at])) this.at++;
    const text = this.bytes.toString('utf8', start, this.at);
    const value = NUMBER.test(text) ? Math.fround(Number(text)) : NaN;
    if (value === -Infinity || MINUS_INFINITY.test(text)) return IMPOSSIBLE;
    if (Number.isFinite(value)) return value;
    throw this.error(
      `${this.quote(start)} is not a number. A line here has a log probability, ${length === 1 ? 'a word' : `${length} words`} and perhaps a back-off weight.`,
    );
  }

  private clamp(logProbabilities: Float32Array, index: number): void {
    if (logProbabilities[index] > MOST_ROUNDING) {
      throw this.error('the log probability is above 0. ARPA files hold log10 probabilities.');
    }
    logProbabilities[index] = 0;
  }

  private quote(start: number): string {
    let end = start;
    while (!isSpace(this.bytes[end]) && end < start + 60) end++;
    return JSON.stringify(this.bytes.toString('utf8', start, end));
  }
}

export const CURE = 'Copy or write the file again.';
