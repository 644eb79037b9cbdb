import type { TextProfile } from './text-profile.js';
import { endsSentence, isWord } from './token-kinds.js';
import { isSpaced, parseToken } from './tokenizer.js';

/** Cuts a paragraph's tokens into sentences. Together they are the same tokens. */
export function splitSentences(tokens: readonly string[], profile: TextProfile): string[][] {
  const sentences: string[][] = [];
  let start = 0;
  for (let at = 1; at < tokens.length; at++) {
    if (!endsSentence(tokens[at])) continue;
    if (tokens[at] === '.' && profile.isAbbreviation(tokens[at - 1])) continue;
    while (at + 1 < tokens.length && closes(tokens[at], tokens[at + 1])) at++;
    // A new sentence may open with a few quotation marks, brackets or dashes.
    const firstWord = tokens.slice(at + 1, at + 5).find(isWord);
    if (firstWord === undefined || /^\p{Ll}/u.test(firstWord) || /^[,;:]/.test(tokens[at + 1]))
      continue;
    sentences.push(tokens.slice(start, at + 1));
    start = at + 1;
  }
  if (start < tokens.length) sentences.push(tokens.slice(start));
  return sentences;
}

/** Whether a token still belongs to the sentence whose end came before it. */
function closes(previous: string, token: string): boolean {
  const parsed = parseToken(token);
  if (endsSentence(token) || /^\p{Pe}$/u.test(parsed.text)) return true;
  return (
    /^\p{Quotation_Mark}$/u.test(parsed.text) &&
    !/^\p{Ps}$/u.test(parsed.text) &&
    !isSpaced(parseToken(previous), parsed)
  );
}
