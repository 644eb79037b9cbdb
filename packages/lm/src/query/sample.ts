import { Random } from '@noisy-channel/core';
import { joinTokens } from '../characters.js';
import { checkOption, isWhole } from '../check-option.js';
import type { LanguageModel } from '../model/language-model.js';
import { stateAfter } from './score-words.js';

export const DEFAULT_SAMPLE_LENGTH = 1000;

/** The running sums of a state with this many n-grams are worth keeping. */
const MANY_NGRAMS = 64;
/** Ends the search for a word to back off to where, through rounding, there is none. */
const MOST_TRIES = 10_000;

export interface SampleOptions {
  /** Words that the sentence is to go on from. They are not part of the result. */
  start?: string;
  /** Where a sentence is cut off, in tokens. */
  maxLength?: number;
}

interface Choices {
  words: number[];
  /** The probabilities added up. */
  sums: number[];
}

/** Draws sentences from a model's own distribution. The same seed gives the same sentences. */
export class Sampler {
  private readonly random: Random;
  private readonly kept: Map<number, Choices> = new Map();
  private triesLeft: number = 0;

  constructor(
    private readonly model: LanguageModel,
    seed: number = 1,
  ) {
    checkOption(isWhole(seed, 0), 'the seed must be a whole number of at least 0.');
    this.random = new Random(seed);
  }

  sample({ start = '', maxLength = DEFAULT_SAMPLE_LENGTH }: SampleOptions = {}): string {
    checkOption(isWhole(maxLength, 1), 'the greatest length must be a whole number of at least 1.');
    const { model } = this;
    const tokens: string[] = [];
    for (let state = stateAfter(model, start); tokens.length < maxLength; state = model.nextState) {
      this.triesLeft = MOST_TRIES;
      const word = this.draw(state);
      if (word === model.endOfSentence) break;
      tokens.push(model.vocabulary.word(word));
      model.score(state, word);
    }
    return joinTokens(tokens, model.characters);
  }

  /** One of the state's own words or, with the mass that they leave, any other from a shorter one. */
  private draw(state: number): number {
    const { model } = this;
    const { words, sums } = this.choicesOf(state);
    const own = sums.at(-1) ?? 0;
    const point = this.random.next() * (state === model.emptyState ? own : 1);
    if (point < own || state === model.emptyState) return words[firstAbove(sums, point)];
    for (;;) {
      const word = this.draw(model.backoffState(state));
      if (words[firstAbove(words, word - 1)] !== word || --this.triesLeft <= 0) return word;
    }
  }

  private choicesOf(state: number): Choices {
    const known = this.kept.get(state);
    if (known) return known;
    const choices: Choices = { words: [], sums: [] };
    let sum = 0;
    this.model.forEachNgram(state, (word, logProbability) => {
      if (word === this.model.beginOfSentence) return;
      choices.words.push(word);
      choices.sums.push((sum += 10 ** logProbability));
    });
    if (choices.words.length >= MANY_NGRAMS) this.kept.set(state, choices);
    return choices;
  }
}

/** The first index with a value above `value`, or else the last. */
function firstAbove(rising: readonly number[], value: number): number {
  let low = 0;
  for (let high = rising.length - 1; low < high;) {
    const middle = (low + high) >> 1;
    if (rising[middle] > value) high = middle;
    else low = middle + 1;
  }
  return low;
}
