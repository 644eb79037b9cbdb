import type { Random } from '@noisy-channel/core';
import { fromLines } from '@noisy-channel/corpus';
import { loadLanguageModel, type LanguageModel } from '@noisy-channel/lm';

export interface RandomArpa {
  model: LanguageModel;
  /** The log10 probability of a word after a history, by the ARPA format's own rule. */
  score(history: readonly string[], word: string): number;
  sentenceScore(words: readonly string[]): number;
}

/** A model with back-offs of both signs and, half the time, n-grams whose suffixes are missing. */
export async function randomArpa(random: Random, words: readonly string[]): Promise<RandomArpa> {
  const order = 1 + random.below(4);
  const isPruned = random.below(2) === 0;
  const entries = new Map<string, [probability: number, backoff: number]>();
  const levels: string[][][] = [];
  for (let length = 1; length <= order; length++) {
    const level =
      length === 1
        ? ['<unk>', '<s>', '</s>', ...words].map((word) => [word])
        : levels[length - 2]
            .filter((context) => context.at(-1) !== '</s>')
            .flatMap((context) => ['</s>', ...words].map((word) => [...context, word]))
            .filter((ngram) => isPruned || entries.has(ngram.slice(1).join(' ')))
            .filter((_, index) => index === 0 || random.below(5) < 3);
    for (const ngram of level) {
      const backoff = length === order || random.below(4) === 0 ? 0 : (random.below(48) - 32) / 32;
      entries.set(ngram.join(' '), [-(1 + random.below(64)) / 32, backoff]);
    }
    levels.push(level);
  }
  const lines = levels.flatMap((level, index) => [
    `\\${index + 1}-grams:`,
    ...level.map((ngram) => {
      const [probability, backoff] = entries.get(ngram.join(' ')) ?? [];
      return [probability, ngram.join(' '), ...(backoff ? [backoff] : [])].join('\t');
    }),
    '',
  ]);
  const counts = levels.map((level, index) => `ngram ${index + 1}=${level.length}`);
  const model = await loadLanguageModel(
    fromLines(['\\data\\', ...counts, '', ...lines, '\\end\\']),
  );

  const score = (history: readonly string[], word: string): number =>
    entries.get([...history, word].join(' '))?.[0] ??
    (entries.get(history.join(' '))?.[1] ?? 0) + score(history.slice(1), word);
  const sentenceScore = (sentence: readonly string[]): number => {
    const all = ['<s>', ...sentence.map((word) => (words.includes(word) ? word : '<unk>')), '</s>'];
    const contextOf = (at: number) => all.slice(Math.max(0, at + 2 - order), at + 1);
    return all.slice(1).reduce((total, word, at) => total + score(contextOf(at), word), 0);
  };
  return { model, score, sentenceScore };
}
