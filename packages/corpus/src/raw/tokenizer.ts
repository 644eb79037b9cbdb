import { scan, UNSPACED, type Piece } from './scan.js';

// Spacing is predicted from the tokens: none before a comma, none after an opening bracket, none
// in Chinese. A mark is written only where the text differs, and on punctuation where there is a
// choice, so a word is the same token wherever it stands.
const JOINED = '￭';
const SPACED = '▁';
const MARKS = /^([￭▁]?)([^]+?)([￭▁]?)$/u;

const JOINS_LEFT = new RegExp(String.raw`^(?:[.,;:!?%…،؛؟।\p{Pe}]+$|${UNSPACED})`, 'u');
const JOINS_RIGHT = new RegExp(String.raw`(?:^[¿¡\p{Ps}]|${UNSPACED}\p{M}?)$`, 'u');

/** Inside a token these are written as the escape sign and their index, and a space as `␣`. */
const RESERVED = '␛￭▁␣';

/** A token's text, and what its marks say of the space on either side, if anything. */
export interface Token {
  text: string;
  spaceBefore?: boolean;
  spaceAfter?: boolean;
}

/** Splits raw text into tokens that hold no spaces. {@link detokenize} gives the normalised text back. */
export function tokenize(text: string): string[] {
  return toTokens(scan(text));
}

export function detokenize(tokens: readonly string[]): string {
  const parsed = tokens.map(parseToken);
  return parsed
    .map(
      (token, index) => (index > 0 && isSpaced(parsed[index - 1], token) ? ' ' : '') + token.text,
    )
    .join('');
}

/** One token for each piece. */
export function toTokens(pieces: readonly Piece[]): string[] {
  const tokens = pieces.map(({ text, kind }) => (kind === 'word' ? text : escape(text)));
  for (let index = 1; index < pieces.length; index++) {
    const [left, right] = [pieces[index - 1], pieces[index]];
    if (right.spaceBefore === usuallySpaced(left.text, right.text)) continue;
    const mark = right.spaceBefore ? SPACED : JOINED;
    if (markRank(left) > markRank(right)) tokens[index - 1] += mark;
    else tokens[index] = mark + tokens[index];
  }
  return tokens;
}

export function parseToken(token: string): Token {
  if (!/[␛￭▁␣]/.test(token)) return { text: token };
  const [, before = '', text = token, after = ''] = MARKS.exec(token) ?? [];
  return {
    text: text
      .replaceAll('␣', ' ')
      .replace(/␛([0-3])/g, (_, index: string) => RESERVED[Number(index)]),
    spaceBefore: before === '' ? undefined : before === SPACED,
    spaceAfter: after === '' ? undefined : after === SPACED,
  };
}

export function isSpaced(left: Token, right: Token): boolean {
  return right.spaceBefore ?? left.spaceAfter ?? usuallySpaced(left.text, right.text);
}

function usuallySpaced(left: string, right: string): boolean {
  return !JOINS_LEFT.test(right) && !JOINS_RIGHT.test(left);
}

/** How readily a piece takes the mark for the gap beside it. */
function markRank({ kind }: Piece): number {
  return { word: 0, placeholder: 1, punctuation: 2, tag: 3 }[kind];
}

function escape(text: string): string {
  return text.replace(/[␛￭▁␣]/g, (sign) => `␛${RESERVED.indexOf(sign)}`).replaceAll(' ', '␣');
}
