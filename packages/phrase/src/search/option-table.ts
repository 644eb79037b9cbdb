import { IntList, withRoom } from '@noisy-channel/core';
import { NO_WORD } from '@noisy-channel/corpus';
import type { TranslationSystem } from '../system/translation-system.js';
import { NO_TABLE, type OptionPool } from './option-pool.js';
import { DISCONTINUOUS, forwardIndex, MONOTONE, reorderingIndex, SWAP } from './reordering.js';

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
  /** The longest jump allowed. */
  jumpLimit: number = 0;
  /** The spans that start at a position run from its `firstSpan` up to that of the next. */
  readonly firstSpan: IntList = new IntList();
  readonly starts: IntList = new IntList();
  readonly ends: IntList = new IntList();
  /** A span's options run from its `firstOption` up to that of the next span. */
  readonly firstOption: IntList = new IntList();

  readonly spans: IntList = new IntList();
  readonly records: IntList = new IntList();
  /** Copies of the records' numbers, which search reads again and again. */
  scores: Float64Array = new Float64Array(0);
  estimates: Float64Array = new Float64Array(0);
  reordering: Float64Array = new Float64Array(0);
  /** The options without a table, by their entry. */
  loose: LooseOption[] = [];
  readonly distortionWeight: number;

  private texts: (readonly string[] | undefined)[] = [];
  private readonly knownWords: Map<number, string> = new Map();
  private readonly newWords: Map<string, number> = new Map();

  constructor(
    readonly system: TranslationSystem,
    readonly pool: OptionPool,
  ) {
    this.distortionWeight = system.weights[system.offsets.distortion];
  }

  get spanCount(): number {
    return this.starts.length;
  }

  get optionCount(): number {
    return this.records.length;
  }

  /** Starts a sentence. For each position call `openPosition`, then add and close its spans. */
  reset(length: number): void {
    this.length = length;
    this.longestSpan = 0;
    this.jumpLimit = longestJump(this.system.distortionLimit, length);
    this.firstSpan.length = this.starts.length = this.ends.length = this.firstOption.length = 0;
    this.spans.length = this.records.length = 0;
    this.loose = [];
    this.newWords.clear();
    this.firstOption.push(0);
    this.addLoose({
      target: [],
      features: new Float64Array(this.system.weights.length),
      links: [],
    });
    this.closeSpan(0, 0);
  }

  openPosition(): void {
    this.firstSpan.push(this.spanCount);
  }

  /** Ends the sentence. */
  close(): void {
    const { pool, optionCount } = this;
    this.openPosition();
    this.texts = new Array<undefined>(optionCount).fill(undefined);
    const scores = (this.scores = withRoom(this.scores, optionCount));
    const estimates = (this.estimates = withRoom(this.estimates, optionCount));
    const reordering = (this.reordering = withRoom(
      this.reordering,
      reorderingIndex(optionCount, 0),
    ));
    for (let option = 0, to = 0; option < optionCount; option++) {
      const record = this.records.values[option];
      scores[option] = pool.scores.values[record];
      estimates[option] = pool.estimates.values[record];
      const end = reorderingIndex(record + 1, 0);
      for (let at = reorderingIndex(record, 0); at < end; at++) {
        reordering[to++] = pool.reordering.values[at];
      }
    }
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

  /** Adds the pool's records from `first` up to `end`. */
  addRecords(first: number, end: number): void {
    for (let record = first; record < end; record++) {
      this.spans.push(this.spanCount);
      this.records.push(record);
    }
  }

  addLoose(loose: LooseOption): void {
    const { weights, offsets } = this.system;
    const score =
      weights[offsets.phrasePenalty] -
      loose.target.length * weights[offsets.wordPenalty] +
      dot(weights, loose.features);
    this.pool.addLoose(this.loose.push(loose) - 1, loose.target, score);
    this.addRecords(this.pool.size - 1, this.pool.size);
  }

  /** The index of the option's table in the system, or {@link NO_TABLE}. */
  tableOf(option: number): number {
    return this.pool.tables.values[this.records.values[option]];
  }

  entryOf(option: number): number {
    return this.pool.entries.values[this.records.values[option]];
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
    const { reordering } = this;
    const orientation = this.orientation(spans[previous], spans[option]);
    return (
      this.scores[option] +
      reordering[forwardIndex(previous, orientation)] +
      reordering[reorderingIndex(option, orientation)] -
      this.distortionWeight * this.jump(spans[previous], spans[option])
    );
  }

  /** The option's words as numbers that are equal just if the words are. */
  targetOf(option: number): ArrayLike<number> {
    const { tables, targetVocabulary } = this.system;
    const index = this.tableOf(option);
    if (index !== NO_TABLE) return tables[index].table.targetOf(this.entryOf(option));
    return this.textOf(option).map((word) => {
      const known = targetVocabulary.idOf(word);
      if (known !== NO_WORD) return known;
      const id = this.newWords.get(word) ?? targetVocabulary.size + this.newWords.size;
      this.newWords.set(word, id);
      return id;
    });
  }

  textOf(option: number): readonly string[] {
    if (this.tableOf(option) === NO_TABLE) return this.loose[this.entryOf(option)].target;
    return (this.texts[option] ??= this.spell(this.targetOf(option)));
  }

  private spell(words: ArrayLike<number>): string[] {
    const text: string[] = [];
    for (let at = 0; at < words.length; at++) {
      let word = this.knownWords.get(words[at]);
      if (word === undefined) {
        word = this.system.targetVocabulary.word(words[at]);
        this.knownWords.set(words[at], word);
      }
      text.push(word);
    }
    return text;
  }
}

export function longestJump(distortionLimit: number, length: number): number {
  return distortionLimit < 0 ? length : Math.min(distortionLimit, length);
}

export function dot(weights: Float64Array, features: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < weights.length; index++) sum += weights[index] * features[index];
  return sum;
}
