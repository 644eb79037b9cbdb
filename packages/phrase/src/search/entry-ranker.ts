import { FloatList, IntList, PairMap } from '@noisy-channel/core';
import type { TranslationSystem } from '../system/translation-system.js';

/** About 30 MB. Past it the cache starts again, and the frequent phrases are soon back. */
const MAX_CACHED_ENTRIES = 1_000_000;

/**
 * Picks the entries of a source phrase that the table limit lets through: as in Moses, those with
 * the best weighted score in isolation. That depends on the weights, so it is done on first use
 * and remembered. The result of `rank` is the run from `first` up to `end` of the three lists.
 */
export class EntryRanker {
  first: number = 0;
  end: number = 0;
  readonly entries: IntList = new IntList();
  /** The weighted features that no context changes. */
  readonly scores: FloatList = new FloatList();
  /** Those with the language models' scores of the phrase on its own. */
  readonly estimates: FloatList = new FloatList();
  private readonly runs: PairMap = new PairMap();
  /** Each run's first and end, in turn. */
  private readonly bounds: IntList = new IntList();
  private readonly languageModelsOnlyLower: boolean;

  constructor(private readonly system: TranslationSystem) {
    const { languageModels, weights } = system;
    this.languageModelsOnlyLower = languageModels.every(({ offset }) => weights[offset] >= 0);
  }

  rank(table: number, phrase: number, allows?: (entry: number) => boolean): void {
    if (this.entries.length > MAX_CACHED_ENTRIES) this.clear();
    const { bounds } = this;
    const run = this.runs.getOrAdd(table, phrase, bounds.length);
    if (run === bounds.length) {
      this.select(table, phrase, undefined);
      bounds.push(this.first);
      bounds.push(this.end);
    }
    this.first = bounds.values[run];
    this.end = bounds.values[run + 1];
    if (allows && !this.entries.values.subarray(this.first, this.end).every(allows)) {
      this.select(table, phrase, allows);
    }
  }

  private select(index: number, phrase: number, allows?: (entry: number) => boolean): void {
    const { table, limit } = this.system.tables[index];
    this.first = this.end = this.entries.length;
    const full = limit > 0 ? this.first + limit : Infinity;
    let worst = -Infinity;
    for (let entry = table.firstEntry(phrase); entry < table.firstEntry(phrase + 1); entry++) {
      const score = this.scoreOf(index, entry);
      if (score <= worst && this.languageModelsOnlyLower) continue;
      const estimate = score + this.languageModelEstimate(index, entry);
      if (estimate <= worst || (allows && !allows(entry))) continue;
      if (this.end < full) this.lengthen();
      this.insert(entry, score, estimate);
      if (this.end === full) worst = this.estimates.values[this.end - 1];
    }
  }

  private scoreOf(index: number, entry: number): number {
    const { weights, offsets, tables } = this.system;
    const { table, offset } = tables[index];
    const { targetOffsets } = table.arrays;
    const length = targetOffsets[entry + 1] - targetOffsets[entry];
    let score = weights[offsets.phrasePenalty] - length * weights[offsets.wordPenalty];
    for (let column = 0; column < table.scoreColumns; column++) {
      score += weights[offset + column] * table.score(entry, column);
    }
    return score;
  }

  private languageModelEstimate(index: number, entry: number): number {
    const { weights, languageModels, tables } = this.system;
    const { targetOffsets, targetWords } = tables[index].table.arrays;
    let estimate = 0;
    for (const { model, offset, wordIds } of languageModels) {
      let state = model.emptyState;
      for (let at = targetOffsets[entry]; at < targetOffsets[entry + 1]; at++) {
        estimate += weights[offset] * model.score(state, wordIds[targetWords[at]]);
        state = model.nextState;
      }
    }
    return Math.LN10 * estimate;
  }

  private lengthen(): void {
    this.entries.push(0);
    this.scores.push(0);
    this.estimates.push(0);
    this.end++;
  }

  /** Puts the entry in its place, best first, at the cost of the run's last. */
  private insert(entry: number, score: number, estimate: number): void {
    const entries = this.entries.values;
    const scores = this.scores.values;
    const estimates = this.estimates.values;
    let at = this.end - 1;
    for (; at > this.first && estimates[at - 1] < estimate; at--) {
      entries[at] = entries[at - 1];
      scores[at] = scores[at - 1];
      estimates[at] = estimates[at - 1];
    }
    entries[at] = entry;
    scores[at] = score;
    estimates[at] = estimate;
  }

  private clear(): void {
    this.runs.clear();
    this.bounds.length = this.entries.length = this.scores.length = this.estimates.length = 0;
  }
}
