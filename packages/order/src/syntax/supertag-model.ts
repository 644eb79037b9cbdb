import { FloatList, IntList, PairMap } from '@noisy-channel/core';
import { LanguageModel } from '@noisy-channel/lm';
import { arrayOf, partOf, type ModelPart } from '@noisy-channel/schema';

/** The shortlists are forgotten at this size. */
const MAX_CHOICES = 2 ** 20;
/** A shortlist leaves out the choices that are less likely than this share of its total, which
 * its best choice never is. */
const LEAST_SHARE = 0.02;

/**
 * How likely a token's supertags are in a context, over how likely they are anywhere. A choice is
 * one token's supertag. Those that suit the last summary are listed once and kept from bag to bag.
 */
export class SupertagModel {
  readonly beginContext: number;
  readonly supertagOf: Int32Array;
  /** The choices of all the shortlists, and where each list starts. */
  readonly listed: IntList = new IntList();
  readonly listStarts: IntList = new IntList();
  /** For each shortlist, the log of the sum of all the token's ratios. */
  private readonly logTotals: FloatList = new FloatList();
  private readonly lists: PairMap = new PairMap();
  private readonly ratios: FloatList = new FloatList();
  private readonly model: LanguageModel;
  private readonly choiceOffsets: Int32Array;
  private readonly choiceRatios: Float32Array;
  private readonly symbolIds: Int32Array;
  private readonly firstSummaries: Int32Array;

  constructor(part: ModelPart) {
    this.model = LanguageModel.fromPart(partOf(part, 'model'));
    this.beginContext = this.model.beginState;
    this.supertagOf = arrayOf(part, 'choices', Int32Array);
    this.choiceOffsets = arrayOf(part, 'choiceOffsets', Int32Array);
    this.choiceRatios = arrayOf(part, 'choiceRatios', Float32Array);
    this.symbolIds = arrayOf(part, 'symbolIds', Int32Array);
    this.firstSummaries = arrayOf(part, 'firstSummaries', Int32Array);
    this.listStarts.push(0);
  }

  /** The context after the choice that `ratio` was last asked about. */
  get nextContext(): number {
    return this.model.nextState;
  }

  ratio(context: number, choice: number): number {
    const score = this.model.score(context, this.symbolIds[this.supertagOf[choice]]);
    return Math.exp(Math.LN10 * score) * this.choiceRatios[choice];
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

  /** The number of a token's shortlist in a shortened context. It is good until the next call. */
  shortlist(context: number, token: number): number {
    if (this.listed.length > MAX_CHOICES) {
      this.lists.clear();
      this.listed.length = this.logTotals.length = 0;
      this.listStarts.length = 1;
    }
    const list = this.lists.getOrAdd(context, token, this.logTotals.length);
    if (list === this.logTotals.length) this.addList(context, token);
    return list;
  }

  logTotal(list: number): number {
    return this.logTotals.values[list];
  }

  endProbability(context: number): number {
    return 10 ** this.model.score(context, this.model.endOfSentence);
  }

  /** The log of the most that the token's ratios can sum to, since probabilities sum to one. */
  bound(token: number): number {
    const { choiceOffsets, choiceRatios } = this;
    return Math.log(
      Math.max(...choiceRatios.subarray(choiceOffsets[token], choiceOffsets[token + 1])),
    );
  }

  private addList(context: number, token: number): void {
    const { ratios } = this;
    const first = this.choiceOffsets[token];
    let total = (ratios.length = 0);
    for (let choice = first; choice < this.choiceOffsets[token + 1]; choice++) {
      const ratio = this.ratio(context, choice);
      ratios.push(ratio);
      total += ratio;
    }
    for (let at = 0; at < ratios.length; at++) {
      if (ratios.values[at] >= LEAST_SHARE * total) this.listed.push(first + at);
    }
    this.listStarts.push(this.listed.length);
    this.logTotals.push(Math.log(total));
  }
}
