import { IntList } from '@noisy-channel/core';
import type { TextBlock } from './read-text.js';
import { HASH_START, hashByte, type Vocabulary } from './vocabulary.js';

/** Sentence `i` is `tokens` from `offsets[i]` up to `offsets[i + 1]`. */
export interface Sentences {
  tokens: Int32Array;
  offsets: Int32Array;
}

export function countSentences(sentences: Sentences): number {
  return sentences.offsets.length - 1;
}

export function sentenceAt({ tokens, offsets }: Sentences, index: number): Int32Array {
  return tokens.subarray(offsets[index], offsets[index + 1]);
}

export function toSentences(sentences: Iterable<Iterable<number>>): Sentences {
  const tokens = new IntList();
  const offsets = new IntList();
  offsets.push(0);
  for (const sentence of sentences) {
    for (const token of sentence) tokens.push(token);
    offsets.push(tokens.length);
  }
  return { tokens: tokens.toArray(), offsets: offsets.toArray() };
}

/** Only ASCII white space parts tokens: space, and tab to carriage return. */
export function isSpace(byte: number): boolean {
  return byte <= 32 && (byte === 32 || (byte >= 9 && byte <= 13));
}

/** The tokens of a line, as {@link encodeBlock} would find them. */
export function splitTokens(line: string): string[] {
  return line.match(/[^ \t-\r]+/g) ?? [];
}

/** Turns lines of tokenised text into ids. New words are added, or else become `NO_WORD`. */
export function encodeBlock(
  { bytes, lines }: Pick<TextBlock, 'bytes' | 'lines'>,
  vocabulary: Vocabulary,
  newWords: 'add' | 'mark',
): Sentences {
  const adding = newWords === 'add';
  // The most that the bytes could hold; pages that stay untouched cost nothing.
  const tokens = new Int32Array(bytes.length >> 1);
  const offsets = new Int32Array(lines + 1);
  let count = 0;
  for (let at = 0, line = 0; line < lines; at++) {
    let byte = bytes[at];
    if (!isSpace(byte)) {
      const start = at;
      let hash = HASH_START;
      do {
        hash = hashByte(hash, byte);
        byte = bytes[++at];
      } while (!isSpace(byte));
      tokens[count++] = adding
        ? vocabulary.intern(bytes, start, at, hash)
        : vocabulary.find(bytes, start, at, hash);
    }
    if (byte === 10) offsets[++line] = count;
  }
  return { tokens: tokens.slice(0, count), offsets };
}
