import { lineError, NoisyError } from '@noisy-channel/core';
import { readLines, splitTokens, toSource, type TextInput } from '@noisy-channel/corpus';
import type { Both } from '../sides.js';

/** Each entry is a source term and a target term, as tokens. */
export type Dictionary = Both<string[]>[];

const MAX_TERM_LENGTH = 50;

/**
 * Reads an entry a line: two terms parted by a tab or `|||`, or two words parted by a space.
 * Further columns, such as the figures of `align lexicon`, are passed over.
 */
export async function readDictionary(input: TextInput): Promise<Dictionary> {
  const { name } = toSource(input);
  const entries = (await readLines(input)).flatMap((line, index): Dictionary => {
    const text = line.trim();
    if (text === '') return [];
    const separator = [/\s*\t\s*/, /\s\|\|\|\s/].find((pattern) => pattern.test(text));
    const terms = separator ? text.split(separator).slice(0, 2) : splitTokens(text);
    if (terms.length !== 2) {
      throw lineError(name, index + 1, 'expected a source term, a tab and a target term.');
    }
    const [source, target] = terms.map(splitTokens);
    if (Math.max(source.length, target.length) <= MAX_TERM_LENGTH) return [[source, target]];
    const problem = `a term has more than ${MAX_TERM_LENGTH} words. Put sentences in the corpus.`;
    throw lineError(name, index + 1, problem, 'limit');
  });
  if (entries.length > 0) return entries;
  throw new NoisyError('bad-input', `${name} is empty. It needs two terms on each line.`);
}
