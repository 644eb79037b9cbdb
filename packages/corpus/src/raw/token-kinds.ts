import { isPlaceholder } from './scan.js';
import { parseToken } from './tokenizer.js';

export function isWord(token: string): boolean {
  return /^[\p{L}\p{N}]/u.test(token) && !isPlaceholder(token);
}

export function isCapitalized(token: string): boolean {
  return /^[\p{Lu}\p{Lt}]/u.test(token);
}

export function endsSentence(token: string): boolean {
  return /^[￭▁]?\p{Sentence_Terminal}+▁?$/u.test(token);
}

/** For a number or a placeholder, the text that a translation must keep. */
export function verbatimText(token: string): string | undefined {
  const { text } = parseToken(token);
  return /^\p{Nd}+(?:[.,:]\p{Nd}+)*$/u.test(text) || isPlaceholder(text) ? text : undefined;
}

/** The tokens with a capital on their first word, unless that has capitals further in, as iPhone has. */
export function capitalize(tokens: readonly string[]): string[] {
  const first = tokens.findIndex((token) => isWord(token) || verbatimText(token) !== undefined);
  if (first < 0 || !isWord(tokens[first]) || /\p{Lu}/u.test(tokens[first])) return [...tokens];
  return tokens.with(
    first,
    tokens[first].replace(/^./u, (letter) => letter.toUpperCase()),
  );
}
