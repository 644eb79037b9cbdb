import { NoisyError } from '@noisy-channel/core';
import { splitTokens } from '@noisy-channel/corpus';
import type { BagItem, TaggedWord } from './bag.js';

/** Without these, every token is an ordinary word. */
export interface BagSyntax {
  /** Whether the words between `[[` and `]]` stay together. */
  brackets?: boolean;
  /** Whether a token may end in `/TAG`. */
  tagged?: boolean;
}

/** The items of a line of tokens. */
export function parseBag(line: string, { brackets, tagged }: BagSyntax = {}): BagItem[] {
  const toWord = (token: string): TaggedWord => {
    const slash = tagged ? token.lastIndexOf('/', token.length - 2) : -1;
    return slash > 0
      ? { word: token.slice(0, slash), tag: token.slice(slash + 1) }
      : { word: token };
  };
  const wordsOf = (text: string): TaggedWord[] => splitTokens(text).map(toWord);
  if (!brackets) return wordsOf(line);
  // Of more than two brackets in a row, the outer two count.
  const pieces = line.split(/((?<!\[)\[\[|\]\](?!\]))/);
  const isPaired = (piece: string, at: number): boolean =>
    at % 2 === 0 || piece === (at % 4 === 1 ? '[[' : ']]');
  if (pieces.length % 4 !== 1 || !pieces.every(isPaired)) {
    const problem =
      'the brackets do not pair up. Put [[ before a phrase and ]] after it, without nesting.';
    throw new NoisyError('bad-input', problem);
  }
  return pieces.flatMap((piece, at): BagItem[] => {
    if (at % 2 === 1) return [];
    return at % 4 === 0 ? wordsOf(piece) : [wordsOf(piece)];
  });
}
