import { FloatList, IntList } from '@noisy-channel/core';
import { NO_WORD } from '@noisy-channel/corpus';
import type { TranslationSystem } from '../system/translation-system.js';
import { REORDERING_COLUMNS } from '../table/table-arrays.js';
import { DISCONTINUOUS, forwardIndex, MONOTONE, reorderingIndex, SWAP } from './reordering.js';

export const NO_TABLE = -1;

/** The option, and the span, that stand before a translation's first phrase: empty, at 0. */
export const BEGINNING = 0;

/** An option that is in no table: an extra one, or an unknown word's copy. */
export interface LooseOption {
  target: readonly string[];
  /** Laid out as the weights are. */
  features: Float64Array;
  /** Source and target positions in turn. */
  links: readonly number[];
}

/**
 * The translation options of one sentence, grouped by the span of source words that they cover.
 * Spans are in the order of their starts, then of their ends. Search reads the lists directly.
 */
export class OptionTable {
  /** The number of source words. */
  length: number = 0;
  longestSpan: number = 0;
  /** The spans that start at a position run from its `firstSpan` up to that of the next. */
  readonly firstSpan: IntList = new IntList();
  readonly starts: IntList = new IntList();
  readonly ends: IntList = new IntList();
  /** A span's options run from its `firstOption` up to that of the next span. */
  readonly firstOption: IntList = new IntList();

  readonly spans: IntList = new IntList();
  readonly tables: IntList = new IntList();
  /** An entry of the option's table or, without a table, an index in `loose`. */
  readonly entries: IntList = new IntList();
  /** The weighted features that no context changes. */
  readonly scores: FloatList = new FloatList();
  /** Those with the language models' scores of the phrase on its own. */
  readonly estimates: FloatList = new FloatList();
  /** Weighted, {@link REORDERING_COLUMNS} for each option. */
  readonly reordering: FloatList = new FloatList();
  loose: LooseOption[] = [];
  readonly distortionWeight: number;

  /** Only some options are ever tried, so their words are looked up on demand. */
  private languageModelWords: (number[] | undefined)[] = [];
  private texts: (readonly string[] | undefined)[] = [];
  private readonly newWords: Map<string, number> = new Map();
  private readonly reorderingWeights: Float64Array = new Float64Array(REORDERING_COLUMNS);

  constructor(readonly system: TranslationSystem) {
    this.distortionWeight = system.weights[system.offsets.distortion];
    const offset = system.offsets.reordering;
    if (offset < 0) return;
    this.reorderingWeights.set(system.weights.subarray(offset, offset + REORDERING_COLUMNS));
  }

  get spanCount(): number {
    return this.starts.length;
  }

  get optionCount(): number {
    return this.entries.length;
  }

  /** Starts a sentence. For each position call `openPosition`, then add and close its spans. */
  reset(length: number): void {
    this.length = length;
    this.longestSpan = 0;
    const { firstSpan, starts, ends, firstOption, spans, tables, entries } = this;
    for (const list of [firstSpan, starts, ends, firstOption, spans, tables, entries]) {
      list.length = 0;
    }
    this.scores.length = this.estimates.length = this.reordering.length = 0;
    this.loose = [];
    this.languageModelWords = [];
    this.texts = [];
    this.newWords.clear();
    firstOption.push(0);
    this.add(NO_TABLE, 0, 0, 0);
    for (let column = 0; column < REORDERING_COLUMNS; column++) this.reordering.push(0);
    this.closeSpan(0, 0);
  }

  openPosition(): void {
    this.firstSpan.push(this.spanCount);
  }

  /** Gives a span to the options added since the last call. False if there are none. */
  closeSpan(start: number, end: number): boolean {
    if (this.firstOption.values[this.spanCount] === this.optionCount) return false;
    this.starts.push(start);
    this.ends.push(end);
    this.firstOption.push(this.optionCount);
    this.longestSpan = Math.max(this.longestSpan, end - start);
    return true;
  }

  addEntry(index: number, entry: number, score: number, estimate: number): void {
    const { table } = this.system.tables[index];
    this.add(index, entry, score, estimate);
    for (let column = 0; column < REORDERING_COLUMNS; column++) {
      this.reordering.push(this.reorderingWeights[column] * table.reorderingScore(entry, column));
    }
  }

  addLoose(loose: LooseOption): void {
    const { weights, offsets, languageModels } = this.system;
    const score =
      weights[offsets.phrasePenalty] -
      loose.target.length * weights[offsets.wordPenalty] +
      dot(weights, loose.features);
    const option = this.optionCount;
    this.add(NO_TABLE, this.loose.push(loose) - 1, score, score);
    for (let column = 0; column < REORDERING_COLUMNS; column++) this.reordering.push(0);
    languageModels.forEach(({ model, offset }, index) => {
      let state = model.emptyState;
      for (const word of this.wordsFor(index, option)) {
        this.estimates.values[option] += Math.LN10 * weights[offset] * model.score(state, word);
        state = model.nextState;
      }
    });
  }

  lengthOf(span: number): number {
    return this.ends.values[span] - this.starts.values[span];
  }

  /** The distortion of translating `span` right after `previous`. */
  jump(previous: number, span: number): number {
    return Math.abs(this.starts.values[span] - this.ends.values[previous]);
  }

  /** How `span` lies to the one translated before it. */
  orientation(previous: number, span: number): number {
    if (this.starts.values[span] === this.ends.values[previous]) return MONOTONE;
    return this.ends.values[span] === this.starts.values[previous] ? SWAP : DISCONTINUOUS;
  }

  /** All that an option scores right after another, except in the language models. */
  scoreAfter(previous: number, option: number): number {
    const spans = this.spans.values;
    const reordering = this.reordering.values;
    const orientation = this.orientation(spans[previous], spans[option]);
    return (
      this.scores.values[option] +
      reordering[forwardIndex(previous, orientation)] +
      reordering[reorderingIndex(option, orientation)] -
      this.distortionWeight * this.jump(spans[previous], spans[option])
    );
  }

  /** The option's words as numbers that are equal just if the words are. */
  targetOf(option: number): ArrayLike<number> {
    const { tables, targetVocabulary } = this.system;
    const index = this.tables.values[option];
    if (index !== NO_TABLE) return tables[index].table.targetOf(this.entries.values[option]);
    return this.textOf(option).map((word) => {
      const known = targetVocabulary.idOf(word);
      if (known !== NO_WORD) return known;
      const id = this.newWords.get(word) ?? targetVocabulary.size + this.newWords.size;
      this.newWords.set(word, id);
      return id;
    });
  }

  /** The option's words, as the system's language model of that index numbers them. */
  wordsFor(languageModel: number, option: number): number[] {
    const slot = option * this.system.languageModels.length + languageModel;
    return (this.languageModelWords[slot] ??= this.lookUpWords(languageModel, option));
  }

  textOf(option: number): readonly string[] {
    const { tables, targetVocabulary } = this.system;
    const index = this.tables.values[option];
    const entry = this.entries.values[option];
    if (index === NO_TABLE) return this.loose[entry].target;
    return (this.texts[option] ??= Array.from(tables[index].table.targetOf(entry), (word) =>
      targetVocabulary.word(word),
    ));
  }

  private lookUpWords(languageModel: number, option: number): number[] {
    const { system } = this;
    const slot = system.languageModels[languageModel];
    const index = this.tables.values[option];
    const entry = this.entries.values[option];
    if (index === NO_TABLE) {
      return this.loose[entry].target.map((word) => system.languageModelId(slot, word));
    }
    const { targetOffsets, targetWords } = system.tables[index].table.arrays;
    const first = targetOffsets[entry];
    const words = new Array<number>(targetOffsets[entry + 1] - first);
    for (let at = 0; at < words.length; at++) words[at] = slot.wordIds[targetWords[first + at]];
    return words;
  }

  private add(table: number, entry: number, score: number, estimate: number): void {
    this.spans.push(this.spanCount);
    this.tables.push(table);
    this.entries.push(entry);
    this.scores.push(score);
    this.estimates.push(estimate);
    this.texts.push(undefined);
    for (let count = this.system.languageModels.length; count > 0; count--) {
      this.languageModelWords.push(undefined);
    }
  }
}

export function dot(weights: Float64Array, features: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < weights.length; index++) sum += weights[index] * features[index];
  return sum;
}
