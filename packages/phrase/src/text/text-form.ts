import { splitTokens } from '@noisy-channel/corpus';
import type { Constraints, Translation } from '../search/translation.js';
import { joinTokenized, type Glossary, type TermMatch } from './glossary.js';

/** A line made ready for the search, with the way back from a translation to text. */
export interface PreparedLine {
  /** As the user wrote them, one for each token of the sentences. */
  words: string[];
  sentences: { tokens: string[]; constraints: Constraints }[];
  toText(translation: Translation): string;
}

/** How a system's text is written: raw or tokenised. */
export interface TextForm {
  prepare(line: string, glossary: Glossary | undefined): PreparedLine;
}

/** Tokens are just words here: only a glossary constrains them. */
export const TOKENIZED_FORM: TextForm = {
  prepare(line, glossary) {
    const tokens = splitTokens(line);
    const extraOptions = termOptions(glossary?.find(tokens, joinTokenized) ?? [], splitTokens, 0);
    return {
      words: tokens,
      sentences: [{ tokens, constraints: { extraOptions } }],
      toText: ({ words }) => words.join(' '),
    };
  },
};

/** @param offset Where the terms' sentence starts in the line. */
export function termOptions(
  matches: readonly TermMatch[],
  tokenize: (text: string) => string[],
  offset: number,
): NonNullable<Constraints['extraOptions']> {
  return matches.flatMap(({ start, end, terms }) =>
    terms.map(({ target }) => ({
      start: start - offset,
      end: end - offset,
      target: tokenize(target),
      exclusive: true,
    })),
  );
}
