import { LanguageModel } from '@noisy-channel/lm';
import { arrayOf, messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { NGramInfo } from '@noisy-channel/schema/order/v1/order';
import type { Bag, Entry } from '../bag.js';
import type { Candidates, Frontier, Scorer } from '../scorer.js';
import { ScoreTable } from './score-table.js';

/** An n-gram model of words or classes. Its states are those of a {@link ScoreTable}. */
export class NGramScorer implements Scorer {
  readonly start: number = 0;
  next: number = 0;
  private readonly model: LanguageModel;
  private readonly table: ScoreTable;
  private readonly wordIds: Int32Array | undefined;
  private readonly usesTags: boolean;
  /** The table's column for the end of the sentence, after those of the bag's entries. */
  private end: number = 0;

  constructor(
    private readonly part: ModelPart,
    private readonly contextLength?: number,
  ) {
    this.usesTags = messageOf(part, NGramInfo).usesTags;
    this.model = LanguageModel.fromPart(partOf(part, 'model'));
    this.table = new ScoreTable(this.model);
    if ('wordIds' in part.arrays) this.wordIds = arrayOf(part, 'wordIds', Int32Array);
  }

  /** The same model, remembering only so many words. */
  shortened(contextLength: number): NGramScorer {
    return new NGramScorer(this.part, contextLength);
  }

  begin({ entries }: Bag): void {
    const { table, model } = this;
    this.end = entries.length;
    table.reset([...entries.map((entry) => this.idOf(entry)), model.endOfSentence]);
    table.stateOf(model.beginState);
  }

  preview(frontier: Frontier, candidates: Candidates, weight: number): void {
    const rows = this.table.rowsOf(frontier);
    const { size, parents, entries, totals } = candidates;
    const { scores } = this.table;
    for (let at = 0; at < size; at++)
      totals[at] += weight * scores[rows[parents[at]] + entries[at]];
  }

  step(state: number, entry: number): number {
    const { table } = this;
    const cell = table.rowOf(state) + entry;
    this.next = table.stateOf(this.contextAt(cell));
    return table.scores[cell];
  }

  finish(state: number): number {
    const cell = this.table.rowOf(state) + this.end;
    return this.table.scores[cell];
  }

  contextAfter(state: number, entry: number): number {
    return this.contextAt(this.table.rowOf(state) + entry);
  }

  addPairScores(matrix: Float64Array, entries: readonly number[], weight: number): void {
    const { table } = this;
    const empty = table.stateOf(this.model.emptyState);
    let cell = 0;
    for (const entry of entries) {
      this.step(empty, entry);
      const row = table.rowOf(entry === this.end ? this.start : this.next);
      const { scores } = table;
      for (const next of entries) matrix[cell++] += weight * scores[row + next];
    }
  }

  /** Tries every word in every state that the bag's words can reach. */
  bounds(): Float64Array {
    const { end } = this;
    const bounds = new Float64Array(end + 1).fill(-Infinity);
    const reached = new Set([this.start]);
    for (const state of reached) {
      bounds[end] = Math.max(bounds[end], this.finish(state));
      for (let entry = 0; entry < end; entry++) {
        bounds[entry] = Math.max(bounds[entry], this.step(state, entry));
        reached.add(this.next);
      }
    }
    return bounds;
  }

  private contextAt(cell: number): number {
    const { table, contextLength } = this;
    const context = table.contexts[cell];
    return contextLength === undefined ? context : this.model.shorten(context, contextLength);
  }

  private idOf({ text, token, taggedToken }: Entry): number {
    return this.wordIds?.[this.usesTags ? taggedToken : token] ?? this.model.idOf(text);
  }
}
