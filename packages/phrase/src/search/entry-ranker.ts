import { FloatList, IntList, PairMap } from '@noisy-channel/core';
import type { TranslationSystem } from '../system/translation-system.js';
import { OptionPool } from './option-pool.js';

/** About 30 MB. Past it the pool starts again, and the frequent phrases are soon back. */
const MAX_RECORDS = 250_000;

/**
 * Picks the entries of a source phrase that the table limit lets through: as in Moses, those with
 * the best weighted score in isolation. That depends on the weights, so it is done on first use
 * and remembered. The result of `rank` is the run from `first` up to `end` of the pool's records.
 */
export class EntryRanker {
  first: number = 0;
  end: number = 0;
  readonly pool: OptionPool;
  /** The best entries so far of the phrase being ranked, best first. */
  private readonly entries: IntList = new IntList();
  private readonly estimates: FloatList = new FloatList();
  private readonly runs: PairMap = new PairMap();
  /** Each run's first and end, in turn. */
  private readonly bounds: IntList = new IntList();
  private readonly languageModelsOnlyLower: boolean;

  constructor(private readonly system: TranslationSystem) {
    const { languageModels, weights } = system;
    this.pool = new OptionPool(system);
    this.languageModelsOnlyLower = languageModels.every(({ offset }) => weights[offset] >= 0);
  }

  /** Call it between sentences, since it may empty the pool. */
  trim(): void {
    if (this.pool.size <= MAX_RECORDS) return;
    this.pool.clear();
    this.runs.clear();
    this.bounds.length = 0;
  }

  rank(table: number, phrase: number, allows?: (entry: number) => boolean): void {
    const { bounds } = this;
    const run = this.runs.getOrAdd(table, phrase, bounds.length);
    if (run === bounds.length) {
      this.select(table, phrase, undefined);
      bounds.push(this.first);
      bounds.push(this.end);
    }
    this.first = bounds.values[run];
    this.end = bounds.values[run + 1];
    if (allows && !this.pool.entries.values.subarray(this.first, this.end).every(allows)) {
      this.select(table, phrase, allows);
    }
  }

  /** The best few records of the run, best first. */
  bestRecords(count: number): number[] {
    const estimates = this.pool.estimates.values;
    const records = Array.from({ length: this.end - this.first }, (_, at) => this.first + at);
    return records.sort((first, second) => estimates[second] - estimates[first]).slice(0, count);
  }

  private select(index: number, phrase: number, allows?: (entry: number) => boolean): void {
    const { entries, pool } = this;
    const { table, limit } = this.system.tables[index];
    const first = table.firstEntry(phrase);
    const end = table.firstEntry(phrase + 1);
    const takesAll = limit === 0 || end - first <= limit;
    let worst = -Infinity;
    entries.length = this.estimates.length = 0;
    for (let entry = first; entry < end; entry++) {
      if (takesAll) {
        if (!allows || allows(entry)) entries.push(entry);
        continue;
      }
      const score = this.scoreOf(index, entry);
      if (score <= worst && this.languageModelsOnlyLower) continue;
      const estimate = score + this.languageModelEstimate(index, entry);
      if (estimate <= worst || (allows && !allows(entry))) continue;
      worst = this.insert(entry, estimate, limit);
    }
    this.first = pool.size;
    for (let at = 0; at < entries.length; at++) {
      pool.addEntry(index, entries.values[at], this.scoreOf(index, entries.values[at]));
    }
    this.end = pool.size;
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

  /** Puts the entry among the best. Returns the estimate that the next one has to beat. */
  private insert(entry: number, estimate: number, limit: number): number {
    if (this.entries.length < limit) {
      this.entries.push(0);
      this.estimates.push(0);
    }
    const entries = this.entries.values;
    const estimates = this.estimates.values;
    let at = this.entries.length - 1;
    for (; at > 0 && estimates[at - 1] < estimate; at--) {
      entries[at] = entries[at - 1];
      estimates[at] = estimates[at - 1];
    }
    entries[at] = entry;
    estimates[at] = estimate;
    return this.entries.length < limit ? -Infinity : estimates[limit - 1];
  }
}
