import type { Metric } from './metric.js';
import { NgramMatcher } from './ngram-matcher.js';
import { splitWords, tokenize13a } from './sacre-tokens.js';

const ORDER = 4;

/** A row holds the hypothesis length, the reference length, 4 match counts and 4 n-gram counts. */
export const BLEU_STATISTICS: number = 2 + 2 * ORDER;

export const BLEU_TOKENIZERS = ['13a', 'none'] as const;

export interface BleuOptions {
  /** `none` for text that is already tokenised. */
  tokenize?: (typeof BLEU_TOKENIZERS)[number];
  lowercase?: boolean;
}

/** One sentence's references, indexed once so that a whole n-best list is cheap to score. */
export class BleuReferences {
  private readonly ids: Map<string, number> = new Map();
  private readonly lengths: number[];
  private readonly matcher: NgramMatcher;

  constructor(references: readonly (readonly string[])[]) {
    for (const word of references.flat()) this.ids.set(word, this.ids.get(word) ?? this.ids.size);
    this.lengths = references.map(({ length }) => length).sort((left, right) => left - right);
    this.matcher = new NgramMatcher(
      references.map((words) => this.toIds(words)),
      ORDER,
    );
  }

  statistics(words: readonly string[]): number[] {
    const { length } = words;
    const closest = this.lengths.reduce((best, other) =>
      Math.abs(other - length) < Math.abs(best - length) ? other : best,
    );
    const matches = this.matcher.matches(this.toIds(words));
    return [length, closest, ...matches, ...matches.map((_, n) => Math.max(0, length - n))];
  }

  private toIds(words: readonly string[]): number[] {
    return words.map((word) => this.ids.get(word) ?? -1);
  }
}

/** BLEU in percent from summed statistics. An order without a match gets NIST's smoothing. */
export function bleuScore(totals: ArrayLike<number>): number {
  if (totals[2] === 0 || totals[1 + 2 * ORDER] === 0) return 0;
  let logPrecisions = 0;
  let smoothedMatches = 1;
  for (let n = 0; n < ORDER; n++) {
    const matches = totals[2 + n] || (smoothedMatches /= 2);
    logPrecisions += Math.log(matches / totals[2 + ORDER + n]);
  }
  const logBrevity = Math.min(0, 1 - totals[1] / totals[0]);
  return 100 * Math.exp(logBrevity + logPrecisions / ORDER);
}

/** BLEU (Papineni et al. 2002) as sacreBLEU computes it. */
export function bleu({ tokenize = '13a', lowercase = false }: BleuOptions = {}): Metric {
  const split = tokenize === '13a' ? tokenize13a : splitWords;
  const toWords = (line: string): string[] => split(lowercase ? line.toLowerCase() : line);
  return {
    statistics: (hypothesis, references) =>
      new BleuReferences(references.map(toWords)).statistics(toWords(hypothesis)),
    score: bleuScore,
  };
}
