import type { Metric } from './metric.js';
import { NgramMatcher } from './ngram-matcher.js';
import { splitWords } from './sacre-tokens.js';

const ORDER = 6;

/** Recall counts this many times as much as precision. */
const BETA = 2;

/** chrF (Popović 2015) as sacreBLEU computes it: characters without spaces, the best reference. */
export function chrf({ lowercase = false }: { lowercase?: boolean } = {}): Metric {
  const toCharacters = (line: string): number[] =>
    Array.from(
      splitWords(lowercase ? line.toLowerCase() : line).join(''),
      (character) => character.codePointAt(0) ?? 0,
    );
  return {
    statistics(hypothesis, references) {
      const characters = toCharacters(hypothesis);
      return references
        .map((reference) => compare(characters, toCharacters(reference)))
        .reduce((best, other) => (fScore(other) > fScore(best) ? other : best));
    },
    score: fScore,
  };
}

/** For each order: the hypothesis' n-grams, the reference's, and the matches. */
function compare(hypothesis: number[], reference: number[]): number[] {
  return new NgramMatcher([reference], ORDER).matches(hypothesis).flatMap((matches, n) => {
    const inReference = Math.max(0, reference.length - n);
    // An order that the reference is too short for costs no precision.
    return [inReference > 0 ? Math.max(0, hypothesis.length - n) : 0, inReference, matches];
  });
}

function fScore(totals: readonly number[]): number {
  let [precision, recall, orders] = [0, 0, 0];
  for (let n = 0; n < ORDER; n++) {
    const [inHypothesis, inReference, matches] = totals.slice(3 * n, 3 * n + 3);
    if (inHypothesis === 0 || inReference === 0) continue;
    precision += matches / inHypothesis;
    recall += matches / inReference;
    orders++;
  }
  if (precision === 0) return 0;
  return (100 * (1 + BETA ** 2) * precision * recall) / (BETA ** 2 * precision + recall) / orders;
}
