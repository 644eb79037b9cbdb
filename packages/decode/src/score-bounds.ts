import { FloatList, PairMap } from '@noisy-channel/core';
import type { LanguageModel } from '@noisy-channel/lm';

const STATES_BETWEEN_POLLS = 1024;

/**
 * The most that a word can score after any history that ends in a state's words, or with a `sign`
 * of -1 the most that its negated score can be. It is Aziz, Dymetman and Specia's max-ARPA, with
 * back-off weights of either sign. It takes about 8 bytes for each state and each n-gram below the
 * model's highest order.
 */
export class ScoreBounds {
  /** Whether every state's context without its first word is a state too. */
  isSuffixClosed: boolean = true;
  /** For each state, the best sum of back-offs on the way to it from a longer one. */
  private gains: Float32Array = new Float32Array(0);
  /** A state's n-grams run from its `firstNgram` up to that of the next. */
  private firstNgram: Int32Array = new Int32Array(0);
  private words: Int32Array = new Int32Array(0);
  /** For each n-gram, the best score of its word where a longer context finds it. */
  private longer: Float32Array = new Float32Array(0);
  /** The same for the n-grams that a pruned model lacks although it has longer ones. */
  private readonly missing: PairMap = new PairMap();
  private readonly longerThanMissing: FloatList = new FloatList();
  private readonly work: Iterator<void> = this.compute();

  constructor(
    readonly model: LanguageModel,
    readonly sign: 1 | -1 = 1,
  ) {}

  /** Reads through the model, once. False if it was stopped; the next call goes on from there. */
  prepare(shouldStop?: () => boolean): boolean {
    while (!this.work.next().done) if (shouldStop?.()) return false;
    return true;
  }

  /** In log10, times the sign. Needs `prepare`, and sets the model's `nextState`. */
  bound(state: number, word: number): number {
    const own = this.sign * this.model.score(state, word);
    if (state >= this.gains.length) return own;
    return Math.max(own + this.gains[state], this.bestOfLonger(state, word));
  }

  private *compute(): Generator<void> {
    const { model } = this;
    const extensible = firstOfLength(model, model.order - 1);
    this.gains = new Float32Array(extensible);
    const firstNgram = (this.firstNgram = new Int32Array(extensible + 1));
    for (let state = 0; state < extensible; state++) {
      firstNgram[state + 1] = firstNgram[state] + model.ngramCount(state);
      if (state % STATES_BETWEEN_POLLS === 0) yield;
    }
    const words = (this.words = new Int32Array(firstNgram[extensible]));
    this.longer = new Float32Array(words.length).fill(-Infinity);
    let count = 0;
    const list = (word: number): void => {
      words[count++] = word;
    };
    for (let state = 0; state < extensible; state++) {
      model.forEachNgram(state, list);
      if (state % STATES_BETWEEN_POLLS === 0) yield;
    }
    for (let state = model.stateCount - 1; state > model.emptyState; state--) {
      this.passOn(state);
      if (state % STATES_BETWEEN_POLLS === 0) yield;
    }
  }

  /** Tells the state's back-off state what it and the longer states can score. */
  private passOn(state: number): void {
    const { model, sign, gains } = this;
    const shorter = model.backoffState(state);
    const isLongest = state >= gains.length;
    const gain = isLongest ? 0 : gains[state];
    gains[shorter] = Math.max(gains[shorter], roundUp(gain + sign * model.backoffWeight(state)));
    this.isSuffixClosed &&= model.contextLength(shorter) === model.contextLength(state) - 1;
    let ngram = isLongest ? -1 : this.firstNgram[state];
    model.forEachNgram(state, (word, logProbability) => {
      const longer = isLongest ? -Infinity : this.longer[ngram++];
      this.raise(shorter, word, Math.max(longer, roundUp(sign * logProbability + gain)));
    });
  }

  private raise(state: number, word: number, score: number): void {
    const { longerThanMissing: scores } = this;
    let ngram = this.find(state, word);
    // The empty state has every word, so this ends.
    for (; ngram < 0; ngram = this.find(state, word)) {
      const at = this.missing.getOrAdd(state, word, scores.length);
      if (at === scores.length) scores.push(score);
      else scores.values[at] = Math.max(scores.values[at], score);
      state = this.model.backoffState(state);
    }
    this.longer[ngram] = Math.max(this.longer[ngram], score);
  }

  private bestOfLonger(state: number, word: number): number {
    const ngram = this.find(state, word);
    if (ngram >= 0) return this.longer[ngram];
    const at = this.missing.size === 0 ? -1 : this.missing.get(state, word);
    return at < 0 ? -Infinity : this.longerThanMissing.values[at];
  }

  private find(state: number, word: number): number {
    const { words } = this;
    let low = this.firstNgram[state];
    let high = this.firstNgram[state + 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (words[middle] === word) return middle;
      if (words[middle] < word) low = middle + 1;
      else high = middle;
    }
    return -1;
  }
}

/** States are numbered by the length of their context. */
function firstOfLength(model: LanguageModel, length: number): number {
  let low = 0;
  for (let high = model.stateCount; low < high;) {
    const middle = (low + high) >>> 1;
    if (model.contextLength(middle) < length) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Raises a number enough that storing it in 32 bits cannot make it less than it was. */
function roundUp(value: number): number {
  return Number.isFinite(value) ? value + Math.abs(value) * 2 ** -23 : value;
}
