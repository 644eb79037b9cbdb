import { groupBy, rowCount, TableBuilder, type CountTable } from './count-table.js';
import type { Recipe } from './recipes.js';
import { both, SOURCE, TARGET, type Both } from './sides.js';
import type { Grouping, WordForms } from './word-forms.js';

/** A word has four factors in each role: one for each level of back-off, and last the base's. */
export const LANES = 4;
export const FACTORS: number = 2 * LANES;
const BASE = LANES - 1;

/**
 * Translation probabilities in both directions, from one table of link counts. They are held as
 * ratios to the generated word's frequency, which leaves posteriors as they are:
 *
 *   p(b | a) / p(b) = sum over levels of given[a] * weight(group of a, group of b) * generated[b]
 */
export interface LexicalModel {
  /** For each level, the discounted counts, with a row for each source group. */
  weights: CountTable[];
  /** For each word, its `given` factors and then its `generated` factors. */
  factors: Both<Float32Array>;
  /** For each word, NULL's ratio times NULL's prior odds. */
  nullOdds: Both<Float32Array>;
}

/** For each group of one side: the sum of its counts, and of what discounting left of them. */
interface Margin {
  counts: Float64Array;
  kept: Float64Array;
}

export function estimateLexicalModel(
  links: CountTable,
  unlinked: Both<Float32Array>,
  forms: Both<WordForms>,
  recipe: Recipe,
): LexicalModel {
  const levels = forms[SOURCE].levels.map((sources, level) => {
    const targets = forms[TARGET].levels[level];
    const counts = level === 0 ? links : coarsen(links, sources, targets);
    return discount(counts, targets.size, recipe.discount);
  });
  return {
    weights: levels.map(({ weights }) => weights),
    factors: both((side) => {
      const margins = levels.map(({ margins }) => margins[side]);
      return factorsOf(forms[side], margins, recipe.smoothing);
    }),
    nullOdds: both((side) => nullOddsOf(forms[side], unlinked[side], recipe)),
  };
}

function coarsen(links: CountTable, sources: Grouping, targets: Grouping): CountTable {
  const { starts, members } = groupBy(sources.groupOf, sources.size);
  const builder = new TableBuilder(sources.size, targets.size);
  for (let group = 0; group < sources.size; group++) {
    for (let at = starts[group]; at < starts[group + 1]; at++) {
      builder.addRow(links, members[at], targets.groupOf);
    }
    builder.endRow();
  }
  return builder.finish();
}

/** Takes up to `amount` off each count, smoothly: much like a sparse prior's exp(digamma(count)). */
function discount(
  table: CountTable,
  columnCount: number,
  amount: number,
): { weights: CountTable; margins: Both<Margin> } {
  const { offsets, columns, counts } = table;
  const margins = both((side) => {
    const size = side === SOURCE ? rowCount(table) : columnCount;
    return { counts: new Float64Array(size), kept: new Float64Array(size) };
  });
  const [byRow, byColumn] = margins;
  const weights = new Float32Array(counts.length);
  for (let row = 0; row < rowCount(table); row++) {
    for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
      const count = counts[entry];
      const kept = (count * count) / (count + amount);
      weights[entry] = kept;
      byRow.counts[row] += count;
      byRow.kept[row] += kept;
      byColumn.counts[columns[entry]] += count;
      byColumn.kept[columns[entry]] += kept;
    }
  }
  return { weights: { offsets, columns, counts: weights }, margins };
}

function factorsOf(
  { frequency, levels }: WordForms,
  margins: readonly Margin[],
  smoothing: readonly number[],
): Float32Array {
  const tokens = sum(frequency);
  const factors = new Float32Array(FACTORS * frequency.length);
  // The share of each word's probability that the finer levels have passed on.
  const passed = new Float64Array(frequency.length).fill(1);
  levels.forEach(({ size, groupOf }, level) => {
    const { counts, kept } = margins[level];
    const occurrences = new Float64Array(size);
    for (let word = 0; word < groupOf.length; word++) occurrences[groupOf[word]] += frequency[word];
    for (let word = 0; word < groupOf.length; word++) {
      const group = groupOf[word];
      factors[FACTORS * word + LANES + level] = tokens / Math.max(occurrences[group], 1);
      const total = counts[group] + smoothing[level];
      if (total === 0) continue;
      factors[FACTORS * word + level] = passed[word] / total;
      passed[word] *= 1 - kept[group] / total;
    }
  });
  for (let word = 0; word < frequency.length; word++) {
    factors[FACTORS * word + BASE] = passed[word];
    factors[FACTORS * word + LANES + BASE] = 1;
  }
  return factors;
}

function nullOddsOf(
  { frequency }: WordForms,
  unlinked: Float32Array,
  { nullProbability, smoothing }: Recipe,
): Float32Array {
  const odds = nullProbability / (1 - nullProbability);
  const meanRate = sum(unlinked) / sum(frequency);
  return unlinked.map((count, word) => {
    const weight = frequency[word] + smoothing[0];
    return meanRate * weight > 0 ? (odds * (count / meanRate + smoothing[0])) / weight : odds;
  });
}

export function sum(values: Float32Array | Float64Array): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}
