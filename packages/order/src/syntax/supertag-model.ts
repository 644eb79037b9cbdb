import { LanguageModel } from '@noisy-channel/lm';
import { arrayOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { Shortlists } from './shortlists.js';

/** The shortlists are forgotten at this size. */
const MAX_CHOICES = 2 ** 18;
/** A shortlist leaves out the choices under this share of its total. The best of 20 is never one. */
const LEAST_SHARE = 0.04;

/**
 * How likely a token's supertags are in a context, over how likely they are anywhere. A choice is
 * one token's supertag. Those that suit a context are listed once and kept from bag to bag.
 */
export class SupertagModel {
  readonly beginContext: number;
  readonly supertagOf: Int32Array;
  readonly lists: Shortlists = new Shortlists();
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
  }

  /** The context after a supertag's summary. `top` is the stack's, as `topOf` gives it. */
  summarise(context: number, supertag: number, top: number): number {
    this.model.score(context, this.symbolIds[this.firstSummaries[supertag] + top]);
    return this.model.nextState;
  }

  /** The number of a token's shortlist. It is good until the next call. */
  shortlist(context: number, token: number): number {
    const { lists } = this;
    const known = lists.numbers.get(context, token);
    if (known >= 0) return known;
    if (lists.choices.length > MAX_CHOICES) lists.clear();
    const short = this.model.shorten(context, 1);
    if (short === context) {
      const offsets = this.choiceOffsets;
      for (let at = offsets[token]; at < offsets[token + 1]; at++) this.addChoice(context, at);
    } else {
      // Only the choices that suit the last summary are worth looking up in a longer context.
      const list = this.shortlist(short, token);
      for (let at = lists.starts.values[list]; at < lists.starts.values[list + 1]; at++) {
        this.addChoice(context, lists.choices.values[at]);
      }
    }
    return lists.close(context, token, LEAST_SHARE);
  }

  /** The log of the sum of the token's ratios, going by the last summary alone. */
  estimate(context: number, token: number): number {
    const list = this.shortlist(this.model.shorten(context, 1), token);
    return this.lists.logTotals.values[list];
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

  private addChoice(context: number, choice: number): void {
    const { model } = this;
    const score = model.score(context, this.symbolIds[this.supertagOf[choice]]);
    const ratio = Math.exp(Math.LN10 * score) * this.choiceRatios[choice];
    this.lists.add(choice, ratio, model.nextState);
  }
}
