import type { Aligner } from './aligner.js';
import { sum } from './model/sum.js';

export interface LexiconEntry {
  source: string;
  target: string;
  /** Expected links or, for the cooccurrence model, co-occurrences. */
  count: number;
  targetGivenSource: number;
  sourceGivenTarget: number;
  dice: number;
}

export interface LexiconOptions {
  minCount?: number;
  /** An entry needs this probability in at least one direction. */
  minProbability?: number;
  /** The most translations for one source word. */
  top?: number;
}

export const LEXICON_DEFAULTS = { minCount: 0.3, minProbability: 0.02 } as const;

/** The bilingual dictionary: frequent source words first, each with its best translations first. */
export function* lexiconOf(
  aligner: Aligner,
  options: LexiconOptions = {},
): Generator<LexiconEntry[]> {
  const { minCount, minProbability, top = Infinity } = { ...LEXICON_DEFAULTS, ...options };
  const [sources, targets] = aligner.languages;
  const { offsets, columns, counts } = aligner.counts.links;
  const columnTotals = new Float64Array(targets.frequency.length);
  columns.forEach((column, entry) => (columnTotals[column] += counts[entry]));
  const ranking = Int32Array.from(sources.frequency.keys()).sort(
    (first, second) => sources.frequency[second] - sources.frequency[first] || first - second,
  );
  for (const word of ranking) {
    const rowTotal = sum(counts.subarray(offsets[word], offsets[word + 1]));
    const kept: number[] = [];
    for (let entry = offsets[word]; entry < offsets[word + 1]; entry++) {
      const needed = minProbability * Math.min(rowTotal, columnTotals[columns[entry]]);
      if (counts[entry] >= Math.max(minCount, needed)) kept.push(entry);
    }
    kept.sort(
      (first, second) => counts[second] - counts[first] || columns[first] - columns[second],
    );
    yield kept.slice(0, top).map((entry) => ({
      source: sources.vocabulary.word(word),
      target: targets.vocabulary.word(columns[entry]),
      count: counts[entry],
      targetGivenSource: counts[entry] / rowTotal,
      sourceGivenTarget: counts[entry] / columnTotals[columns[entry]],
      dice: (2 * counts[entry]) / (sources.frequency[word] + targets.frequency[columns[entry]]),
    }));
  }
}
