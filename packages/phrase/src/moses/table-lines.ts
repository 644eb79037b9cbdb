import { lineError, type NoisyError } from '@noisy-channel/core';
import {
  isSpace,
  readBlocks,
  toSource,
  type TextInput,
  type Vocabulary,
} from '@noisy-channel/corpus';
import { LOG_FLOOR, MAX_PHRASE_LENGTH } from '../table/table-arrays.js';

const BAR = 0x7c;
const LINE_FEED = 0x0a;

/** Calls `read` for each line of a Moses table that is not blank. */
export async function forEachTableLine(
  input: TextInput,
  read: (line: TableLine) => void,
): Promise<void> {
  const { name } = toSource(input);
  for await (const { bytes, firstLine } of readBlocks(input)) {
    const line = new TableLine(name, bytes, firstLine - 1);
    while (line.advance()) read(line);
  }
}

/** A cursor over lines of fields parted by `|||`. Each reading method takes the next field. */
export class TableLine {
  private at: number = 0;
  private tokenStart: number = 0;
  private lineEnd: number = -1;

  constructor(
    private readonly file: string,
    private readonly bytes: Buffer,
    private line: number,
  ) {}

  advance(): boolean {
    const { bytes } = this;
    do {
      this.at = this.lineEnd + 1;
      if (this.at === bytes.length) return false;
      this.lineEnd = bytes.indexOf(LINE_FEED, this.at);
      this.line++;
      while (this.at < this.lineEnd && isSpace(bytes[this.at])) this.at++;
    } while (this.at === this.lineEnd);
    return true;
  }

  words(vocabulary: Vocabulary, newWords: 'add' | 'mark'): number[] {
    const words: number[] = [];
    while (this.nextToken()) {
      const { bytes, tokenStart, at } = this;
      words.push(
        newWords === 'add'
          ? vocabulary.intern(bytes, tokenStart, at)
          : vocabulary.find(bytes, tokenStart, at),
      );
    }
    if (words.length <= MAX_PHRASE_LENGTH) return words;
    throw this.error(`a phrase has more than ${MAX_PHRASE_LENGTH} words. Is ||| missing?`);
  }

  /** Exactly `count` probabilities, as natural logs. */
  logScores(count: number): number[] {
    const scores: number[] = [];
    while (this.nextToken()) {
      const value = Number(this.token());
      if (!(value >= 0 && value < Infinity)) {
        throw this.error(`the score "${this.token()}" is not a number of at least 0.`);
      }
      scores.push(Math.max(Math.log(value), LOG_FLOOR));
    }
    if (scores.length === count) return scores;
    throw this.error(
      `${scores.length} scores where ${count} are expected. A line must read "source ||| target ||| scores", with as many as num-features says.`,
    );
  }

  /** Source and target positions in turn. */
  links(sourceLength: number, targetLength: number): number[] {
    const links: number[] = [];
    while (this.nextToken()) {
      const link = /^(\d+)-(\d+)$/.exec(this.token());
      if (!link || Number(link[1]) >= sourceLength || Number(link[2]) >= targetLength) {
        throw this.error(`"${this.token()}" is not a link i-j between the words of this pair.`);
      }
      links.push(Number(link[1]), Number(link[2]));
    }
    return links;
  }

  error(problem: string): NoisyError {
    return lineError(this.file, this.line, problem);
  }

  private token(): string {
    return this.bytes.toString('utf8', this.tokenStart, this.at);
  }

  /** Gives false at the end of a field, and moves on to the next. */
  private nextToken(): boolean {
    const { bytes, lineEnd } = this;
    let { at } = this;
    while (at < lineEnd && isSpace(bytes[at])) at++;
    const start = (this.tokenStart = at);
    while (!isSpace(bytes[at]) && !isSeparator(bytes, at)) at++;
    this.at = at === start && at < lineEnd ? at + 3 : at;
    return at > start;
  }
}

function isSeparator(bytes: Buffer, at: number): boolean {
  return bytes[at] === BAR && bytes[at + 1] === BAR && bytes[at + 2] === BAR;
}
