import { Random } from '@noisy-channel/core';
import { fromLines } from '@noisy-channel/corpus';
import fc from 'fast-check';
import type { LanguageModel } from '../model/language-model.js';
import type { TrainingOptions } from '../train/options.js';
import { trainLanguageModel } from '../train/train.js';

export const smallTexts = fc.array(
  fc
    .array(fc.constantFrom('a', 'b', 'c', 'd', '<unk>'), { minLength: 1, maxLength: 7 })
    .map((words) => words.join(' ')),
  { minLength: 1, maxLength: 20 },
);

/** Sentences of Zipf-distributed words, half of which depend on the word before. */
export function zipfText(sentences: number, words: number, seed = 1): string[] {
  const random = new Random(seed);
  return Array.from({ length: sentences }, () => {
    let word = 0;
    return Array.from({ length: 1 + random.below(14) }, () => {
      const fresh = Math.floor(words ** random.next());
      word = random.next() < 0.5 ? fresh : 1 + ((word * 7 + (fresh % 3)) % words);
      return `w${word}`;
    }).join(' ');
  });
}

export function train(lines: string[], options: TrainingOptions = {}) {
  const heldout =
    options.smoothing === 'interpolated' ? fromLines(['a b c', 'w1 w8 w2']) : undefined;
  return trainLanguageModel(fromLines(lines), { heldout, ...options });
}

export function wordsOf({ vocabulary }: LanguageModel): string[] {
  return Array.from({ length: vocabulary.size }, (_, id) => vocabulary.word(id));
}

export function stateOf(model: LanguageModel, context: string[]): number {
  return context.reduce((state, word) => {
    model.score(state, model.vocabulary.idOf(word));
    return model.nextState;
  }, model.emptyState);
}

export function probability(model: LanguageModel, context: string[], word: string): number {
  return 10 ** model.score(stateOf(model, context), model.vocabulary.idOf(word));
}

/** How far from 1 the worst state's probabilities sum. */
export function worstSum(model: LanguageModel): number {
  let worst = 0;
  for (let state = 0; state < model.stateCount; state++) {
    let sum = 0;
    for (let word = 0; word < model.vocabulary.size; word++) sum += 10 ** model.score(state, word);
    worst = Math.max(worst, Math.abs(sum - 1));
  }
  return worst;
}

/** Each token of the lines, `</s>` too, with all that comes before it. */
export function* tokensOf(lines: string[]): Generator<[context: string[], word: string]> {
  for (const line of lines) {
    const words = ['<s>', ...line.split(' '), '</s>'];
    for (let at = 1; at < words.length; at++) yield [words.slice(0, at), words[at]];
  }
}
