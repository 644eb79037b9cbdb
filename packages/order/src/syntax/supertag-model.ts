import { FloatList, IntList, PairMap } from '@noisy-channel/core';
import { LanguageModel } from '@noisy-channel/lm';
import { arrayOf, partOf, type ModelPart } from '@noisy-channel/schema';

/**
 * How likely a token's supertags are in a context, over how likely they are anywhere. Answers are
 * kept until `clear`, as rows: one cell for each of the token's supertags.
 */
export class SupertagModel {
  readonly beginContext: number;
  /** For each cell: its supertag, its ratio, and the context after it. */
  readonly supertags: IntList = new IntList();
  readonly ratios: FloatList = new FloatList();
  readonly contexts: IntList = new IntList();
  /** For each row: where its cells start, and the log of the sum of their ratios. */
  readonly firstCells: IntList = new IntList();
  readonly logTotals: FloatList = new FloatList();
  private readonly rows: PairMap = new PairMap();
  private readonly model: LanguageModel;
  private readonly choiceOffsets: Int32Array;
  private readonly choices: Int32Array;
  private readonly choiceRatios: Float32Array;
  private readonly symbolIds: Int32Array;
  private readonly firstSummaries: Int32Array;

  constructor(part: ModelPart) {
    this.model = LanguageModel.fromPart(partOf(part, 'model'));
    this.beginContext = this.model.beginState;
    this.choiceOffsets = arrayOf(part, 'choiceOffsets', Int32Array);
    this.choices = arrayOf(part, 'choices', Int32Array);
    this.choiceRatios = arrayOf(part, 'choiceRatios', Float32Array);
    this.symbolIds = arrayOf(part, 'symbolIds', Int32Array);
    this.firstSummaries = arrayOf(part, 'firstSummaries', Int32Array);
  }

  clear(): void {
    this.rows.clear();
    this.supertags.length = this.ratios.length = this.contexts.length = 0;
    this.firstCells.length = this.logTotals.length = 0;
    this.firstCells.push(0);
  }

  rowOf(context: number, token: number): number {
    const row = this.rows.getOrAdd(context, token, this.logTotals.length);
    if (row === this.logTotals.length) this.addRow(context, token);
    return row;
  }

  /** The context after a supertag's summary. `top` is the stack's, as `topOf` gives it. */
  summarise(context: number, supertag: number, top: number): number {
    this.model.score(context, this.symbolIds[this.firstSummaries[supertag] + top]);
    return this.model.nextState;
  }

  /** The context that remembers the last summary alone. */
  shorten(context: number): number {
    return this.model.shorten(context, 1);
  }

  endProbability(context: number): number {
    return 10 ** this.model.score(context, this.model.endOfSentence);
  }

  /** No row of the token has a higher total, since the supertags' probabilities sum to one. */
  bound(token: number): number {
    const { choiceOffsets, choiceRatios } = this;
    return Math.log(
      Math.max(...choiceRatios.subarray(choiceOffsets[token], choiceOffsets[token + 1])),
    );
  }

  private addRow(context: number, token: number): void {
    const { model, choiceOffsets } = this;
    let total = 0;
    for (let choice = choiceOffsets[token]; choice < choiceOffsets[token + 1]; choice++) {
      const supertag = this.choices[choice];
      const probability = Math.exp(Math.LN10 * model.score(context, this.symbolIds[supertag]));
      const ratio = probability * this.choiceRatios[choice];
      this.supertags.push(supertag);
      this.ratios.push(ratio);
      this.contexts.push(model.nextState);
      total += ratio;
    }
    this.firstCells.push(this.ratios.length);
    this.logTotals.push(Math.log(total));
  }
}
