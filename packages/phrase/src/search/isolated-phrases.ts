import { FloatList, IntList } from '@noisy-channel/core';
import type { LanguageModel } from '@noisy-channel/lm';

// A phrase's fields lie side by side, so that scoring it usually reads one cache line.
const FIRST_WORD = 0;
const STATE_AFTER_FIRST = 1;
const LAST_STATE = 2;
const END_OF_WORDS = 3;
const FIELDS = 4;
const NO_WORD = -1;

/**
 * Target phrases as one language model sees them, scored without context. Where the context does
 * not reach past a phrase's first word, as for most that search tries, the rest is already known.
 */
export class IsolatedPhrases {
  /** The state after the phrase that was scored last. */
  nextState: number = 0;
  /** The words of all phrases. Push a new phrase's, then call `close`. */
  readonly words: IntList = new IntList();
  private readonly fields: IntList = new IntList();
  /** The score of each phrase's words after the first. */
  private readonly rests: FloatList = new FloatList();

  constructor(readonly model: LanguageModel) {}

  clear(): void {
    this.words.length = this.fields.length = this.rests.length = 0;
  }

  /** Returns the phrase's log10 probability on its own. */
  close(): number {
    const { model, words, fields } = this;
    const start = this.startOf(this.rests.length);
    const isEmpty = start === words.length;
    const first = isEmpty ? 0 : model.score(model.emptyState, words.values[start]);
    fields.push(isEmpty ? NO_WORD : words.values[start]);
    fields.push(model.nextState);
    const rest = this.scoreWords(model.nextState, start + 1, words.length);
    fields.push(this.nextState);
    fields.push(words.length);
    this.rests.push(rest);
    return first + rest;
  }

  /** The phrase's log10 probability after a state. Sets `nextState`. */
  score(state: number, phrase: number): number {
    const { model } = this;
    const fields = this.fields.values;
    const at = FIELDS * phrase;
    this.nextState = state;
    if (fields[at + FIRST_WORD] === NO_WORD) return 0;
    const first = model.score(state, fields[at + FIRST_WORD]);
    if (model.nextState !== fields[at + STATE_AFTER_FIRST]) {
      const end = fields[at + END_OF_WORDS];
      return first + this.scoreWords(model.nextState, this.startOf(phrase) + 1, end);
    }
    this.nextState = fields[at + LAST_STATE];
    return first + this.rests.values[phrase];
  }

  wordsOf(phrase: number): Int32Array {
    return this.words.values.subarray(this.startOf(phrase), this.startOf(phrase + 1));
  }

  private startOf(phrase: number): number {
    return phrase === 0 ? 0 : this.fields.values[FIELDS * (phrase - 1) + END_OF_WORDS];
  }

  private scoreWords(state: number, start: number, end: number): number {
    const { model } = this;
    let score = 0;
    for (let at = start; at < end; at++) {
      score += model.score(state, this.words.values[at]);
      state = model.nextState;
    }
    this.nextState = state;
    return score;
  }
}
