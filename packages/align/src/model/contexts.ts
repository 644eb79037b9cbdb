import type { Runner } from '@noisy-channel/core';
import type { Corpus } from '@noisy-channel/corpus';
import { clusterWords } from '@noisy-channel/lm';
import type { Syntax } from '../input/syntax.js';
import { TARGET, type Both } from '../sides.js';
import type { CountTable } from './count-table.js';
import type { Recipe } from './recipes.js';
import type { Grouping } from './word-forms.js';

/**
 * What jumps and affinities depend on. Context 0 is the sentence's bound. The most frequent words
 * have one each, and every other token has that of its induced class or, if there is one, its tag.
 */
export interface Contexts extends Grouping {
  /** For a word that training did not see. */
  unseen: number;
  /** The tags that have a context; all others share the one after theirs. Empty without tags. */
  tags: string[];
  parsed: boolean;
}

const MOST_TAGS = 100;

export async function findContexts(
  corpus: Corpus,
  syntax: Syntax | undefined,
  { contextWords, contextClasses }: Recipe,
  runner: Runner,
): Promise<Contexts> {
  const frequency = corpus.wordCounts;
  const tags = syntax?.commonestTags(MOST_TAGS) ?? [];
  const classOf =
    contextClasses > 1 && !syntax
      ? (await clusterWords(corpus, { classes: contextClasses, runner })).classOf
      : new Int32Array(frequency.length);
  const classes = syntax ? tags.length + 1 : contextClasses;
  const firstClass = Math.min(contextWords, frequency.length) + 1;
  const bar = contextWords > 0 ? (frequency.toSorted().at(-contextWords - 1) ?? 0) : Infinity;
  let own = 0;
  const groupOf = classOf.map((found, word) =>
    frequency[word] > bar ? ++own : firstClass + found,
  );

  const singletons = new Int32Array(classes);
  classOf.forEach((found, word) => (singletons[found] += +(frequency[word] === 1)));
  const unseen = firstClass + singletons.indexOf(Math.max(...singletons));
  return { size: firstClass + classes, groupOf, unseen, tags, parsed: syntax?.parsed ?? false };
}

/** Adds links between tokens to a matrix with a row for each source context. */
export function countAffinity(
  { offsets, columns, counts }: CountTable,
  [sources, targets]: Both<Int32Array>,
  contexts: Both<Contexts>,
  sums: Float32Array,
): void {
  if (!contexts.every(isVaried)) return;
  const width = contexts[TARGET].size;
  for (let token = 0; token < sources.length; token++) {
    const row = width * sources[token];
    for (let entry = offsets[token], end = offsets[token + 1]; entry < end; entry++) {
      sums[row + targets[columns[entry]]] += counts[entry];
    }
  }
}

/** Whether words differ in their contexts. In the classic models they all share one. */
function isVaried({ size }: Contexts): boolean {
  return size > 2;
}

const AFFINITY_SMOOTHING = 3;

/** How much more often each two contexts are linked than by chance, to the given power. */
export function estimateAffinity(
  links: Float32Array,
  columns: number,
  power: number,
): Float32Array {
  const [byRow, byColumn] = [new Float64Array(links.length / columns), new Float64Array(columns)];
  let total = Number.MIN_VALUE;
  for (let row = 0, index = 0; row < byRow.length; row++) {
    for (let column = 0; column < columns; column++, index++) {
      byRow[row] += links[index];
      byColumn[column] += links[index];
      total += links[index];
    }
  }
  const affinity = new Float32Array(links.length);
  for (let row = 0, index = 0; row < byRow.length; row++) {
    for (let column = 0; column < columns; column++, index++) {
      const byChance = (byRow[row] * byColumn[column]) / total;
      const ratio = (links[index] + AFFINITY_SMOOTHING) / (byChance + AFFINITY_SMOOTHING);
      affinity[index] = Math.exp(power * Math.log(ratio));
    }
  }
  return affinity;
}
