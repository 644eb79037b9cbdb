import { MaxHeap } from '@noisy-channel/core';
import { checkOption, isWhole } from '../check-option.js';
import type { LanguageModel } from '../model/language-model.js';
import { stateAfter } from './score-words.js';

export interface Prediction {
  word: string;
  logProbability: number;
}

/** Finds the likeliest next words, exactly, without scoring the whole vocabulary each time. */
export class Predictor {
  /** Every word, the likeliest without context first. */
  private readonly byProbability: Int32Array;
  private readonly scores: Float64Array;
  /** The last query in which each word was offered. */
  private readonly offeredIn: Float64Array;
  private queries: number = 0;
  /** The best so far, with the worst of them on top. */
  private readonly best: MaxHeap = new MaxHeap();

  constructor(private readonly model: LanguageModel) {
    const { size } = model.vocabulary;
    const scores = new Float64Array(size).map((_, word) => model.score(model.emptyState, word));
    this.byProbability = new Int32Array(size)
      .map((_, word) => word)
      .sort((left, right) => scores[right] - scores[left]);
    this.scores = scores;
    this.offeredIn = new Float64Array(size);
  }

  /** The `count` likeliest tokens after the start of a sentence, `</s>` and `<unk>` among them. */
  predict(start: string, count: number = 10): Prediction[] {
    checkOption(
      isWhole(count, 1),
      'the number of predictions must be a whole number of at least 1.',
    );
    const { model, best, scores } = this;
    this.offeredIn[model.beginOfSentence] = ++this.queries;
    let backoff = 0;
    let state = stateAfter(model, start);
    for (; state !== model.emptyState; state = model.backoffState(state)) {
      model.forEachNgram(state, (word, logProbability) => {
        this.offer(word, backoff + logProbability, count);
      });
      backoff += model.backoffWeight(state);
    }
    for (const word of this.byProbability) {
      const score = backoff + model.score(state, word);
      if (best.size === count && score <= -best.topPriority) break;
      this.offer(word, score, count);
    }
    const words = Array.from({ length: best.size }, () => best.pop()).reverse();
    return words.map((word) => ({
      word: model.vocabulary.word(word),
      logProbability: scores[word],
    }));
  }

  /** Only a word's first offer, from its longest n-gram, counts. */
  private offer(word: number, score: number, count: number): void {
    const { best } = this;
    if (this.offeredIn[word] === this.queries) return;
    this.offeredIn[word] = this.queries;
    if (best.size === count && score <= -best.topPriority) return;
    this.scores[word] = score;
    best.push(word, -score);
    if (best.size > count) best.pop();
  }
}
