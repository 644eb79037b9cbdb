import { IntList, PairMap, withRoom } from '@noisy-channel/core';
import type { LanguageModel } from '@noisy-channel/lm';
import type { Frontier } from '../scorer.js';

const NO_ROW = -1;
/** A long bag's rows are forgotten at this size, unless one frontier needs more. */
const MAX_CELLS = 2 ** 20;
/** Reading through this many n-grams costs about as much as looking one up. */
const NGRAMS_PER_LOOK_UP = 6;

/** ARPA writes zero as -99. With nothing lower, every bag has a best order. */
function toNaturalLog(log10: number): number {
  return Math.LN10 * (log10 > -99 ? log10 : -99);
}

/**
 * A language model's scores for the few words of one bag. Its many orders pass through few of the
 * model's contexts; each becomes a state, numbered from 0, with a row that has a cell for each word.
 */
export class ScoreTable {
  /** Each cell's natural log probability, and the context after it. `rowOf` may replace both. */
  scores: Float64Array = new Float64Array(0);
  contexts: Int32Array = new Int32Array(0);
  private words: Int32Array = new Int32Array(0);
  private readonly isInBag: Uint8Array;
  private readonly states: PairMap = new PairMap();
  private readonly stateContexts: IntList = new IntList();
  private readonly rows: IntList = new IntList();
  private cells: number = 0;
  private capacity: number = MAX_CELLS;
  private frontierRows: Int32Array = new Int32Array(0);
  /** One context, repeated for each word. */
  private repeated: Int32Array = new Int32Array(0);

  constructor(private readonly model: LanguageModel) {
    this.isInBag = new Uint8Array(model.vocabulary.size);
  }

  reset(words: readonly number[]): void {
    for (const word of this.words) this.isInBag[word] = 0;
    for (const word of words) this.isInBag[word] = 1;
    this.words = Int32Array.from(words);
    this.repeated = withRoom(this.repeated, words.length);
    this.states.clear();
    this.stateContexts.length = this.rows.length = this.cells = 0;
  }

  stateOf(context: number): number {
    const state = this.states.getOrAdd(context, 0, this.rows.length);
    if (state === this.rows.length) {
      this.stateContexts.push(context);
      this.rows.push(NO_ROW);
    }
    return state;
  }

  /** Where the state's cells start. */
  rowOf(state: number): number {
    const row = this.rows.values[state];
    if (row !== NO_ROW) return row;
    this.forgetIfFull();
    return this.addRow(state);
  }

  /** The rows of a frontier's states, all in the table at once. */
  rowsOf({ states, count }: Frontier): Int32Array {
    this.forgetIfFull();
    if (count > this.frontierRows.length) this.frontierRows = new Int32Array(2 * count);
    const rows = this.frontierRows;
    for (let at = 0; at < count; at++) rows[at] = this.findRow(states[at]);
    this.capacity = Math.max(MAX_CELLS, 2 * count * this.words.length);
    return rows;
  }

  private findRow(state: number): number {
    const row = this.rows.values[state];
    return row === NO_ROW ? this.addRow(state) : row;
  }

  private forgetIfFull(): void {
    if (this.cells <= this.capacity) return;
    this.rows.values.fill(NO_ROW);
    this.cells = 0;
  }

  private addRow(state: number): number {
    const context = this.stateContexts.values[state];
    const { model, words } = this;
    const isSparse =
      context !== model.emptyState && model.ngramCount(context) < NGRAMS_PER_LOOK_UP * words.length;
    const shorter = isSparse ? this.findRow(this.stateOf(model.backoffState(context))) : NO_ROW;
    const row = (this.rows.values[state] = this.cells);
    this.cells += words.length;
    if (this.cells > this.scores.length) {
      this.scores = withRoom(this.scores, this.cells);
      this.contexts = withRoom(this.contexts, this.cells);
    }
    if (isSparse) this.backOff(row, context, shorter);
    else this.lookUp(row, context);
    return row;
  }

  private lookUp(row: number, context: number): void {
    const { model, words, scores, contexts, repeated } = this;
    for (let column = 0; column < words.length; column++) repeated[column] = context;
    model.prefetch(repeated, words, words.length);
    for (let column = 0; column < words.length; column++) {
      scores[row + column] = toNaturalLog(model.score(context, words[column]));
      contexts[row + column] = model.nextState;
    }
  }

  /** Copies the row of the shorter context, and then puts in the context's own few n-grams. */
  private backOff(row: number, context: number, shorter: number): void {
    const { model, words, scores, contexts } = this;
    const backoff = toNaturalLog(model.backoffWeight(context));
    for (let column = 0; column < words.length; column++) {
      scores[row + column] = backoff + scores[shorter + column];
      contexts[row + column] = contexts[shorter + column];
    }
    model.forEachNgram(context, this.putInLastRow);
  }

  private readonly putInLastRow = (word: number, log10: number, next: number): void => {
    if (this.isInBag[word] === 0) return;
    const { words, scores, contexts } = this;
    const row = this.cells - words.length;
    for (let column = 0; column < words.length; column++) {
      if (words[column] !== word) continue;
      scores[row + column] = toNaturalLog(log10);
      contexts[row + column] = next;
    }
  };
}
