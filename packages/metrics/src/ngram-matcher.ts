import { PairMap } from '@noisy-channel/core';

/** Counts the n-grams that a hypothesis shares with its references, clipped as BLEU and chrF do. */
export class NgramMatcher {
  /** A trie: an n-gram's number is found from that of its prefix (-1 if empty) and its last symbol. */
  private readonly ngrams: PairMap;
  /** The most times that each n-gram stands in any one reference. */
  private readonly allowed: Int32Array;
  private readonly seen: Int32Array;

  constructor(
    references: readonly (readonly number[])[],
    private readonly order: number,
  ) {
    const most = order * references.reduce((sum, { length }) => sum + length, 0);
    this.ngrams = new PairMap(most);
    this.allowed = new Int32Array(most);
    this.seen = new Int32Array(most);
    for (const reference of references) this.addReference(reference);
  }

  /** The number of matches for each order, from 1 up. */
  matches(symbols: readonly number[]): number[] {
    const { ngrams, allowed, seen, order } = this;
    const matches = new Array<number>(order).fill(0);
    seen.fill(0);
    for (let start = 0; start < symbols.length; start++) {
      const end = Math.min(start + order, symbols.length);
      for (let at = start, ngram = -1; at < end; at++) {
        ngram = ngrams.get(ngram, symbols[at]);
        if (ngram < 0) break;
        if (++seen[ngram] <= allowed[ngram]) matches[at - start]++;
      }
    }
    return matches;
  }

  private addReference(symbols: readonly number[]): void {
    const { ngrams, allowed, seen, order } = this;
    seen.fill(0);
    for (let start = 0; start < symbols.length; start++) {
      const end = Math.min(start + order, symbols.length);
      for (let at = start, ngram = -1; at < end; at++) {
        ngram = ngrams.getOrAdd(ngram, symbols[at], ngrams.size);
        allowed[ngram] = Math.max(allowed[ngram], ++seen[ngram]);
      }
    }
  }
}
