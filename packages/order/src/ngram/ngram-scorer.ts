import { PairMap, withRoom } from '@noisy-channel/core';
import { LanguageModel } from '@noisy-channel/lm';
import { arrayOf, messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { NGramInfo } from '@noisy-channel/schema/order/v1/order';
import type { Bag, Entry } from '../bag.js';
import type { Candidates, Scorer } from '../scorer.js';

const UNSCORED = -1;
/** A long bag's table starts afresh at this size. */
const MAX_CELLS = 2 ** 20;
/** ARPA's log10 of zero. With nothing lower, every bag has a best order. */
const LEAST_SCORE = -99;

/**
 * An n-gram model of words or classes. Many orders of a bag pass through the same few states, so
 * it keeps a table with a row for each state, whose cells are filled when first needed.
 */
export class NGramScorer implements Scorer {
  private readonly model: LanguageModel;
  readonly start: number;
  next: number = 0;
  private readonly wordIds: Int32Array | undefined;
  private readonly usesTags: boolean;
  /** The model's id for each entry of the bag, and then for the end of the sentence. */
  private words: number[] = [];
  private readonly rows: PairMap = new PairMap();
  private scores: Float64Array = new Float64Array(0);
  private nextStates: Int32Array = new Int32Array(0);

  constructor(
    private readonly part: ModelPart,
    private readonly contextLength?: number,
  ) {
    this.usesTags = messageOf(part, NGramInfo).usesTags;
    this.model = LanguageModel.fromPart(partOf(part, 'model'));
    this.start = this.model.beginState;
    if ('wordIds' in part.arrays) this.wordIds = arrayOf(part, 'wordIds', Int32Array);
  }

  /** The same model, remembering only so many words. */
  shortened(contextLength: number): NGramScorer {
    return new NGramScorer(this.part, contextLength);
  }

  begin(bag: Bag): void {
    this.words = bag.entries.map((entry) => this.idOf(entry));
    this.words.push(this.model.endOfSentence);
    this.rows.clear();
  }

  preview(state: number, candidates: Candidates, from: number, to: number, weight: number): void {
    const row = this.rowOf(state);
    const { entries, totals } = candidates;
    const { scores, nextStates } = this;
    for (let at = from; at < to; at++) {
      const cell = row + entries[at];
      if (nextStates[cell] === UNSCORED) this.fill(cell, state, entries[at]);
      totals[at] += weight * scores[cell];
    }
  }

  step(state: number, entry: number): number {
    const cell = this.rowOf(state) + entry;
    if (this.nextStates[cell] === UNSCORED) this.fill(cell, state, entry);
    this.next = this.nextStates[cell];
    return this.scores[cell];
  }

  finish(state: number): number {
    return this.step(state, this.words.length - 1);
  }

  contextAfter(state: number, entry: number): number {
    this.step(state, entry);
    return this.next;
  }

  stateOfWord(entry: number): number {
    return this.contextAfter(this.model.emptyState, entry);
  }

  /** Tries every word in every state that the bag's words can reach. */
  bounds(): Float64Array {
    const end = this.words.length - 1;
    const bounds = new Float64Array(end + 1).fill(-Infinity);
    const reached = new Set([this.start]);
    for (const state of reached) {
      for (let entry = 0; entry <= end; entry++) {
        bounds[entry] = Math.max(bounds[entry], this.step(state, entry));
        if (entry < end) reached.add(this.next);
      }
    }
    return bounds;
  }

  private idOf({ text, token, taggedToken }: Entry): number {
    if (this.wordIds) return this.wordIds[this.usesTags ? taggedToken : token];
    return this.model.idOf(text);
  }

  private rowOf(state: number): number {
    const row = this.rows.get(state, 0);
    return row < 0 ? this.addRow(state) : row;
  }

  private addRow(state: number): number {
    const { rows } = this;
    const width = this.words.length;
    if (rows.size * width > MAX_CELLS) rows.clear();
    const row = rows.size * width;
    rows.set(state, 0, row);
    this.scores = withRoom(this.scores, row + width);
    const nextStates = (this.nextStates = withRoom(this.nextStates, row + width));
    for (let cell = row; cell < row + width; cell++) nextStates[cell] = UNSCORED;
    return row;
  }

  private fill(cell: number, state: number, entry: number): void {
    const { model, contextLength } = this;
    this.scores[cell] = Math.LN10 * Math.max(model.score(state, this.words[entry]), LEAST_SCORE);
    this.nextStates[cell] =
      contextLength === undefined ? model.nextState : model.shorten(model.nextState, contextLength);
  }
}
