import { NoisyError } from '@noisy-channel/core';
import {
  DEFAULT_PAIR_LIMITS,
  problemOf,
  sentenceAt,
  type Corpus,
  type PairProblem,
  type ParallelCorpus,
} from '@noisy-channel/corpus';
import type { DevPair } from '@noisy-channel/phrase';

const { maxLength, maxRatio } = DEFAULT_PAIR_LIMITS;

const REASONS: Record<PairProblem, string> = {
  empty: 'with an empty side',
  'too long': `longer than ${maxLength} tokens`,
  unequal: `with one side over ${maxRatio} times as long as the other`,
};

/** The indexes of the pairs that can be used. The others are counted and reported. */
export function findUsablePairs(
  { source, target }: ParallelCorpus,
  onWarning?: (message: string) => void,
): Int32Array {
  const [sourceLengths, targetLengths] = [source.lengths, target.lengths];
  const rejected = new Map<PairProblem, { count: number; first: number }>();
  const usable = sourceLengths
    .map((_, pair) => pair)
    .filter((pair) => {
      const problem = problemOf(sourceLengths[pair], targetLengths[pair]);
      if (!problem) return true;
      const { count = 0, first = pair } = rejected.get(problem) ?? {};
      rejected.set(problem, { count: count + 1, first });
      return false;
    });
  const reasons = [...rejected]
    .map(([problem, { count, first }]) => `${count} ${REASONS[problem]} (first: pair ${first + 1})`)
    .join(', ');
  const files = [...new Set([source.name, target.name])].join(' and ');
  if (usable.length === 0) {
    const problem = `no pair of ${files} can be used: ${reasons}.`;
    throw new NoisyError('bad-input', `${problem} Put one sentence on each line.`);
  }
  const skipped = source.sentenceCount - usable.length;
  if (skipped > 0)
    onWarning?.(`skipped ${skipped} of ${source.sentenceCount} pairs of ${files}: ${reasons}.`);
  return usable;
}

/** At most `count` of the items, evenly spread, so that no part of a sorted corpus is left out. */
export function spread(items: Int32Array, count: number): Int32Array {
  if (items.length <= count) return items;
  return new Int32Array(count).map(
    (_, at) => items[Math.floor(((at + 0.5) * items.length) / count)],
  );
}

export function toDevPairs({ source, target }: ParallelCorpus): DevPair[] {
  const targets = tokensOf(target);
  return tokensOf(source).map((tokens, pair) => ({ source: tokens, target: targets[pair] }));
}

function tokensOf(corpus: Corpus): string[][] {
  const sentences = corpus.slice(0, corpus.sentenceCount);
  return Array.from({ length: corpus.sentenceCount }, (_, index) =>
    Array.from(sentenceAt(sentences, index), (id) => corpus.vocabulary.word(id)),
  );
}
