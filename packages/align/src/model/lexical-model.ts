import { both, SOURCE, type Both, type Side } from '../sides.js';
import { emptyTable, groupBy, rowCount, TableBuilder, type CountTable } from './count-table.js';
import type { Setting } from './parameters.js';
import { lastStage, type Recipe } from './recipes.js';
import { sum } from './sum.js';
import type { Level, WordForms } from './word-forms.js';

/** A word has a factor for each level of back-off in each of two roles: given and generated. */
export const LANES = 4;
export const FACTORS: number = 2 * LANES;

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

export interface LevelTable {
  weights: CountTable;
  margins: Both<Margin>;
}

/** The table of each level of back-off. */
export function estimateTables(links: CountTable, { forms, recipe }: Setting): LevelTable[] {
  const last = forms[SOURCE].levels.length - 1;
  return forms[SOURCE].levels.map((_, index) => {
    const level = both((side) => forms[side].levels[index]);
    if (index < last) return discount(index === 0 ? links : coarsen(links, level), level, recipe);
    const counts = recipe.shapes ? coarsen(links, level) : emptyTable(1);
    return discount(withChanceLinks(counts, level), level, { discount: 0, singletonWeight: 1 });
  });
}

export function estimateLexicalModel(
  tables: readonly LevelTable[],
  unlinked: Both<Float32Array>,
  { forms, recipe }: Setting,
): LexicalModel {
  return {
    weights: tables.map(({ weights }) => weights),
    factors: both((side) => factorsOf(forms[side], side, tables, recipe)),
    nullOdds: both((side) => nullOddsOf(forms[side], unlinked[side], recipe)),
  };
}

function coarsen(links: CountTable, [sources, targets]: Both<Level>): CountTable {
  const { starts, members } = groupBy(sources.groupOf, sources.size);
  const builder = new TableBuilder(sources.size, targets.size);
  for (let group = 0; group < sources.size; group++) {
    for (let at = starts[group]; at < starts[group + 1]; at++) {
      builder.addRow(links, members[at], targets.groupOf);
    }
    builder.endRow();
  }
  return builder.take();
}

const CHANCE_LINKS = 100;
const CHANCE_SHARE = 0.1;

/** The last level has nothing to back off to, so it gets some links between independent words. */
function withChanceLinks(table: CountTable, level: Both<Level>): CountTable {
  const [rows, columns] = both((side) => {
    const tokens = sum(level[side].occurrences);
    return level[side].occurrences.map((count) => Math.max(count, 1) / tokens);
  });
  const links = CHANCE_LINKS + CHANCE_SHARE * sum(table.counts);
  const builder = new TableBuilder(rows.length, columns.length);
  for (let row = 0; row < rows.length; row++) {
    for (let column = 0; column < columns.length; column++) {
      builder.add(column, links * rows[row] * columns[column]);
    }
    builder.addRow(table, row);
    builder.endRow();
  }
  return builder.take();
}

/**
 * Takes about `discount` off a large count and nearly all of a small one, as a sparse prior does.
 * A word that occurs once has only that sentence's own guess for evidence, and is believed less.
 */
function discount(
  table: CountTable,
  [sources, targets]: Both<Level>,
  { discount: amount, singletonWeight }: Pick<Recipe, 'discount' | 'singletonWeight'>,
): LevelTable {
  const { offsets, columns, counts } = table;
  const [byRow, byColumn] = [sources, targets].map(({ size }) => ({
    counts: new Float64Array(size),
    kept: new Float64Array(size),
  }));
  const weights = new Float32Array(counts.length);
  const belief = targets.occurrences.map((count) => (count === 1 ? singletonWeight : 1));
  for (let row = 0; row < rowCount(table); row++) {
    const single = sources.occurrences[row] === 1;
    let [rowTotal, rowKept] = [0, 0];
    for (let entry = offsets[row], end = offsets[row + 1]; entry < end; entry++) {
      const count = counts[entry];
      const column = columns[entry];
      const share = (count * count) / (count * count + amount * (count + amount));
      const kept = count * share * (single ? singletonWeight : belief[column]);
      weights[entry] = kept;
      rowTotal += count;
      rowKept += kept;
      byColumn.counts[column] += count;
      byColumn.kept[column] += kept;
    }
    byRow.counts[row] = rowTotal;
    byRow.kept[row] = rowKept;
  }
  return { weights: { offsets, columns, counts: weights }, margins: [byRow, byColumn] };
}

export function factorsOf(
  { frequency, tokens, levels }: WordForms,
  side: Side,
  tables: readonly LevelTable[],
  recipe: Recipe,
): Float32Array {
  const words = frequency.length;
  const factors = new Float32Array(FACTORS * words);
  // These make each cell its pair's count.
  if (lastStage(recipe) === 'cooccurrence') return factors.map((_, at) => +(at % LANES === 0));
  const smoothing = [...recipe.smoothing, 0];
  // The share of each word's probability that the finer levels have passed on.
  const passed = new Float64Array(words).fill(1);
  levels.forEach(({ groupOf, occurrences }, level) => {
    const { counts, kept } = tables[level].margins[side];
    for (let word = 0; word < words; word++) {
      const group = groupOf[word];
      factors[FACTORS * word + LANES + level] = tokens / Math.max(occurrences[group], 1);
      const total = counts[group] + smoothing[level];
      if (total === 0) continue;
      factors[FACTORS * word + level] = passed[word] / total;
      passed[word] *= 1 - kept[group] / total;
    }
  });
  return factors;
}

function nullOddsOf(
  { frequency, tokens }: WordForms,
  unlinked: Float32Array,
  { nullProbability, smoothing: [smoothing] }: Recipe,
): Float32Array {
  const odds = nullProbability / (1 - nullProbability);
  const meanRate = sum(unlinked) / tokens;
  return unlinked.map((count, word) => {
    const weight = frequency[word] + smoothing;
    return meanRate * weight > 0 ? (odds * (count / meanRate + smoothing)) / weight : odds;
  });
}
