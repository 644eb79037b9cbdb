import { FloatList, IntList } from '@noisy-channel/core';
import type { TranslationSystem } from '../system/translation-system.js';
import { REORDERING_COLUMNS } from '../table/table-arrays.js';
import { IsolatedPhrases } from './isolated-phrases.js';

export const NO_TABLE = -1;

/**
 * All that can be known of a translation option before its sentence is: one record for each,
 * weighted and side by side, and kept from sentence to sentence.
 */
export class OptionPool {
  readonly tables: IntList = new IntList();
  /** An entry of the record's table or, without a table, whatever number it was given. */
  readonly entries: IntList = new IntList();
  /** The weighted features that no context changes. */
  readonly scores: FloatList = new FloatList();
  /** Those with the language models' scores of the phrase on its own. */
  readonly estimates: FloatList = new FloatList();
  /** Weighted, {@link REORDERING_COLUMNS} for each record. */
  readonly reordering: FloatList = new FloatList();
  /** For each language model, the records' target phrases. */
  readonly phrases: readonly IsolatedPhrases[];
  private readonly words: IntList = new IntList();

  constructor(private readonly system: TranslationSystem) {
    this.phrases = system.languageModels.map(({ model }) => new IsolatedPhrases(model));
  }

  get size(): number {
    return this.entries.length;
  }

  clear(): void {
    this.tables.length = this.entries.length = 0;
    this.scores.length = this.estimates.length = this.reordering.length = 0;
    for (const phrases of this.phrases) phrases.clear();
  }

  addEntry(index: number, entry: number, score: number): void {
    const { tables, languageModels, weights, offsets } = this.system;
    const { table } = tables[index];
    const { targetOffsets, targetWords } = table.arrays;
    let estimate = score;
    for (let model = 0; model < languageModels.length; model++) {
      const { wordIds } = languageModels[model];
      for (let at = targetOffsets[entry]; at < targetOffsets[entry + 1]; at++) {
        this.words.push(wordIds[targetWords[at]]);
      }
      estimate += this.addPhrase(model);
    }
    for (let column = 0; column < REORDERING_COLUMNS; column++) {
      const weight = offsets.reordering < 0 ? 0 : weights[offsets.reordering + column];
      this.reordering.push(weight * table.reorderingScore(entry, column));
    }
    this.close(index, entry, score, estimate);
  }

  /** Adds a record that is in no table, and has no reordering scores. */
  addLoose(number: number, target: readonly string[], score: number): void {
    const { system } = this;
    let estimate = score;
    system.languageModels.forEach((model, index) => {
      for (const word of target) this.words.push(system.languageModelId(model, word));
      estimate += this.addPhrase(index);
    });
    for (let column = 0; column < REORDERING_COLUMNS; column++) this.reordering.push(0);
    this.close(NO_TABLE, number, score, estimate);
  }

  /** Hands `words` to a language model's phrases, and returns their weighted score on their own. */
  private addPhrase(model: number): number {
    const { languageModels, weights } = this.system;
    const score = this.phrases[model].add(this.words);
    this.words.length = 0;
    return Math.LN10 * weights[languageModels[model].offset] * score;
  }

  private close(table: number, entry: number, score: number, estimate: number): void {
    this.tables.push(table);
    this.entries.push(entry);
    this.scores.push(score);
    this.estimates.push(estimate);
  }
}
