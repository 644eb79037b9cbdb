import type { Metric } from './metric.js';

export interface WerOptions {
  /** By default, words that differ only in letter case are equal. */
  caseSensitive?: boolean;
}

/** The statistics of {@link wer}, by name. */
export interface WordErrors {
  substitutions: number;
  insertions: number;
  deletions: number;
  /** How many words the reference has. */
  words: number;
}

export function wordErrorsOf([
  substitutions,
  insertions,
  deletions,
  words,
]: readonly number[]): WordErrors {
  return { substitutions, insertions, deletions, words };
}

/**
 * The fewest edits, and among those the fewest substitutions, which leaves the most words right.
 * One cost orders both, and the lengths then give the other two counts, so only two rows are kept.
 */
function countEdits(hypothesis: Int32Array, reference: Int32Array): number[] {
  const edit = reference.length + 1;
  const costs = Float64Array.from({ length: hypothesis.length + 1 }, (_, column) => column * edit);
  for (const word of reference) {
    let diagonal = costs[0];
    costs[0] += edit;
    for (let column = 1; column < costs.length; column++) {
      const matched = diagonal + (word === hypothesis[column - 1] ? 0 : edit + 1);
      diagonal = costs[column];
      costs[column] = Math.min(matched, diagonal + edit, costs[column - 1] + edit);
    }
  }
  const substitutions = costs[hypothesis.length] % edit;
  const others = Math.floor(costs[hypothesis.length] / edit) - substitutions;
  const insertions = (others + hypothesis.length - reference.length) / 2;
  return [substitutions, insertions, others - insertions, reference.length];
}

/** The word error rate against the first reference. Lower is better. */
export function wer({ caseSensitive = false }: WerOptions = {}): Metric {
  return {
    statistics(hypothesis, [reference]) {
      const ids = new Map<string, number>();
      const encode = (text: string): Int32Array =>
        Int32Array.from(
          (caseSensitive ? text : text.toUpperCase().toLowerCase()).normalize().match(/\S+/g) ?? [],
          (word) => ids.get(word) ?? ids.set(word, ids.size).size - 1,
        );
      return countEdits(encode(hypothesis), encode(reference));
    },
    score: ([substitutions, insertions, deletions, words]) =>
      (100 * (substitutions + insertions + deletions)) / Math.max(words, 1),
  };
}
