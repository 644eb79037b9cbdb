import { lineError, NoisyError } from '@noisy-channel/core';
import { splitTokens, toSource, type TextInput } from '@noisy-channel/corpus';
import { detokenize, extractMarkup, normalize, readTsv } from '@noisy-channel/corpus/raw';

export const MAX_TERM_CHARACTERS = 500;
const MAX_ALTERNATIVES = 100;

export interface Term {
  source: string;
  target: string;
}

/** Tokens from `start` up to `end` that must be translated by one of `terms`. */
export interface TermMatch {
  start: number;
  end: number;
  terms: Term[];
}

/**
 * Translations that are always used. A term matches whole tokens, the leftmost and longest first.
 * A term in lower case matches in any case; one with a capital matches as written, or in capitals.
 */
export class Glossary {
  /** By normalised source in capitals, which unlike lower case also equates ß with SS. */
  private readonly entries: Map<string, Term[]> = new Map();
  private readonly sortedKeys: string[];

  constructor(terms: Iterable<Term>) {
    for (const term of terms) {
      const problem = problemWith(term);
      if (problem) throw new NoisyError('bad-input', `the glossary has ${problem}`);
      const source = normalize(term.source);
      const key = source.toUpperCase();
      const alike = this.entries.get(key) ?? [];
      if (alike.some((other) => other.source === source && other.target === term.target)) continue;
      if (alike.push({ source, target: term.target }) > MAX_ALTERNATIVES) {
        const problem = `the glossary has more than ${MAX_ALTERNATIVES} translations of "${source}".`;
        throw new NoisyError('limit', `${problem} Keep the best.`);
      }
      this.entries.set(key, alike);
    }
    this.sortedKeys = [...this.entries.keys()].sort();
  }

  /** Reads rows of a source term, a tab and its translation. Rows with one source are alternatives. */
  static async read(input: TextInput): Promise<Glossary> {
    const terms: Term[] = [];
    let line = 0;
    for await (const rows of readTsv(input)) {
      for (const [source, target] of rows) {
        line++;
        if (source === '' && target === '') continue;
        const problem = problemWith({ source, target });
        if (problem) throw lineError(toSource(input).name, line, problem);
        terms.push({ source, target });
      }
    }
    return new Glossary(terms);
  }

  /** @param join Turns tokens back into the text that they came from. */
  find(tokens: readonly string[], join: (tokens: string[]) => string): TermMatch[] {
    const matches: TermMatch[] = [];
    for (let start = 0; start < tokens.length;) {
      let match: TermMatch | undefined;
      for (let end = start + 1; end <= tokens.length; end++) {
        const text = join(tokens.slice(start, end));
        if (!this.beginsTerm(text.toUpperCase())) break;
        const terms = this.termsFor(text);
        if (terms.length > 0) match = { start, end, terms };
      }
      if (match) matches.push(match);
      start = match?.end ?? start + 1;
    }
    return matches;
  }

  /** The terms that a raw or a tokenised line needs: all that has to travel with it. */
  termsIn(line: string): Term[] {
    const matches = [
      ...this.find(extractMarkup(line).tokens, detokenize),
      ...this.find(splitTokens(line), joinTokenized),
    ];
    return [...new Set(matches.flatMap(({ terms }) => terms))];
  }

  private beginsTerm(prefix: string): boolean {
    const { sortedKeys } = this;
    let low = 0;
    for (let high = sortedKeys.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (sortedKeys[middle] < prefix) low = middle + 1;
      else high = middle;
    }
    return sortedKeys.at(low)?.startsWith(prefix) ?? false;
  }

  private termsFor(text: string): Term[] {
    const candidates = this.entries.get(text.toUpperCase());
    if (!candidates) return [];
    const exact = candidates.filter(({ source }) => source === text);
    if (exact.length > 0) return exact;
    return candidates.filter(
      ({ source }) => source === text.toLowerCase() || text === text.toUpperCase(),
    );
  }
}

export function joinTokenized(tokens: readonly string[]): string {
  return normalize(tokens.join(' '));
}

function problemWith({ source, target }: Term): string | undefined {
  if (Math.max(source.length, target.length) > MAX_TERM_CHARACTERS) {
    return `a term past the limit of ${MAX_TERM_CHARACTERS} characters. Split it.`;
  }
  if (normalize(source) === '' || normalize(target) === '')
    return 'a term with an empty side. Give both.';
  return undefined;
}
