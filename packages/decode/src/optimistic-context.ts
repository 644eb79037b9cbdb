import type { ContextModel } from './context-model.js';
import type { NGramContextOptions } from './n-gram-context.js';
import type { ScoreBounds } from './score-bounds.js';
import { LABEL_IS_WORD, type WordsOf } from './yields.js';

/**
 * Like `NGramContext`, but where it has forgotten words it assumes the best ones, so it never
 * scores a path lower than the full model does. That makes its scores an admissible heuristic.
 *
 * A state is the language model's if earlier words may matter, and its complement if they cannot.
 */
export class OptimisticContext implements ContextModel {
  readonly start: number;
  next: number = 0;
  private readonly scale: number;
  private readonly wordsOf: WordsOf;
  private readonly contextLength: number;

  /** `bounds` must have the sign of the weight. */
  constructor(
    private readonly bounds: ScoreBounds,
    options: NGramContextOptions = {},
  ) {
    const { model, sign } = bounds;
    const { weight = 1, wordsOf = LABEL_IS_WORD, contextLength = model.order } = options;
    if (weight * sign < 0) throw new RangeError('the bounds and the weight differ in sign');
    bounds.prepare();
    this.scale = Math.abs(weight) * Math.LN10;
    this.wordsOf = wordsOf;
    this.contextLength = contextLength;
    this.start = options.anyHistory ? model.emptyState : this.shorten(~model.beginState);
  }

  step(state: number, label: number): number {
    const words = this.wordsOf(label);
    let score = 0;
    this.next = state;
    for (let at = 0; at < words.length; at++) score += this.advance(this.next, words[at]);
    this.next = this.shorten(this.next);
    return this.scale * score;
  }

  finish(state: number): number {
    return this.scale * this.advance(state, this.bounds.model.endOfSentence);
  }

  private advance(state: number, word: number): number {
    const { bounds } = this;
    const { model } = bounds;
    const score = state < 0 ? bounds.sign * model.score(~state, word) : bounds.bound(state, word);
    const next = model.nextState;
    // A context that has dropped one of the known words would have dropped the unknown ones too.
    const isExact =
      state < 0 ||
      (bounds.isSuffixClosed && model.contextLength(next) <= model.contextLength(state));
    this.next = isExact ? ~next : next;
    return score;
  }

  private shorten(state: number): number {
    const whole = state < 0 ? ~state : state;
    const short = this.bounds.model.shorten(whole, this.contextLength);
    return short === whole ? state : short;
  }
}
