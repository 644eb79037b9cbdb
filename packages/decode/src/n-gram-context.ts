import type { LanguageModel } from '@noisy-channel/lm';
import type { ContextModel } from './context-model.js';
import { LABEL_IS_WORD, type WordsOf } from './yields.js';

export interface NGramContextOptions {
  /** Multiplies the natural logs of the probabilities. The default is 1. */
  weight?: number;
  /** A label's words, as the language model numbers them. By default a label is a word. */
  wordsOf?: WordsOf;
  /** How many words to remember from one edge to the next. The default is all that matter. */
  contextLength?: number;
  /** Starts after words that it does not know, rather than after `<s>`. */
  anyHistory?: boolean;
}

/** A language model as the {@link ContextModel} of a lattice's labels, from `<s>` to `</s>`. */
export class NGramContext implements ContextModel {
  readonly start: number;
  next: number = 0;
  private readonly scale: number;
  private readonly wordsOf: WordsOf;
  private readonly contextLength: number | undefined;

  constructor(
    private readonly model: LanguageModel,
    { weight = 1, wordsOf = LABEL_IS_WORD, contextLength, anyHistory }: NGramContextOptions = {},
  ) {
    this.scale = weight * Math.LN10;
    this.wordsOf = wordsOf;
    this.contextLength = contextLength;
    this.start = anyHistory ? model.emptyState : this.shorten(model.beginState);
  }

  step(state: number, label: number): number {
    const { model } = this;
    const words = this.wordsOf(label);
    let score = 0;
    for (let at = 0; at < words.length; at++) {
      score += model.score(state, words[at]);
      state = model.nextState;
    }
    this.next = this.shorten(state);
    return this.scale * score;
  }

  finish(state: number): number {
    return this.scale * this.model.score(state, this.model.endOfSentence);
  }

  private shorten(state: number): number {
    return this.contextLength === undefined ? state : this.model.shorten(state, this.contextLength);
  }
}
