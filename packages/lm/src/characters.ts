import { isSpace, readBlocks, toSource, type TextInput } from '@noisy-channel/corpus';
import { BEGIN, END, UNKNOWN } from './words.js';

/** The token of a character model for the gap between two words. */
export const SPACE = '<space>';

const [LINE_FEED, BLANK, LESS_THAN] = Buffer.from('\n <');
const GAP = Buffer.from(` ${SPACE}`);

/** The text as a model of words or of characters (code points) takes it. */
export function tokensOf(input: TextInput, characters: boolean): TextInput {
  if (!characters) return input;
  return {
    name: toSource(input).name,
    async *open(): AsyncGenerator<Uint8Array> {
      for await (const { bytes } of readBlocks(input)) yield spellOut(bytes);
    },
  };
}

/** Puts spaces between the characters of whole lines. The three markers stay whole. */
export function spellOut(bytes: Buffer): Buffer {
  // At worst, every other byte is a word and the rest are gaps.
  const spelled = Buffer.allocUnsafe((bytes.length * (GAP.length + 2) + 2) >> 1);
  let length = 0;
  let afterWord = false;
  for (let at = 0; at < bytes.length; at++) {
    const start = at;
    while (!isSpace(bytes[at])) at++;
    const word = bytes[start] === LESS_THAN ? bytes.toString('utf8', start, at) : '';
    const isBound = word === BEGIN || word === END;
    if (at > start) {
      if (afterWord && !isBound) for (const byte of GAP) spelled[length++] = byte;
      afterWord = !isBound;
    }
    for (let from = start; from < at; from++) {
      const startsToken =
        isBound || word === UNKNOWN ? from === start : (bytes[from] & 0xc0) !== 0x80;
      if (startsToken) spelled[length++] = BLANK;
      spelled[length++] = bytes[from];
    }
    if (bytes[at] !== LINE_FEED) continue;
    spelled[length++] = LINE_FEED;
    afterWord = false;
  }
  return spelled.subarray(0, length);
}

/** A model's tokens as the text that they stand for. */
export function joinTokens(tokens: readonly string[], characters: boolean): string {
  return characters
    ? tokens.map((token) => (token === SPACE ? ' ' : token)).join('')
    : tokens.join(' ');
}
