import type { Runner } from '@noisy-channel/core';
import { Vocabulary, type Corpus } from '@noisy-channel/corpus';
import {
  classCorpus,
  clusterWords,
  trainLanguageModel,
  type LanguageModel,
} from '@noisy-channel/lm';
import { makePart, type ModelPart } from '@noisy-channel/schema';
import { NGramInfo } from '@noisy-channel/schema/order/v1/order';
import type { Lexicon } from '../lexicon.js';

export interface ClassModelOptions {
  order: number;
  usesTags?: boolean;
  runner: Runner;
}

/** A language model as it is: words are looked up by their text. */
export function plainNGram(model: LanguageModel): ModelPart {
  return makePart(NGramInfo, { usesTags: false }, {}, { model: model.toPart() });
}

function countClasses(classOf: Int32Array): number {
  return classOf.reduce((most, id) => Math.max(most, id), 0) + 1;
}

/** A language model's ids for the words `0`, `1` and so on, which is how it knows classes. */
export function idsOfNumbers(model: LanguageModel, count: number): Int32Array {
  return model.idsOf(new Vocabulary(Array.from({ length: count }, (_, id) => String(id))));
}

/**
 * An n-gram model of each token's class. The probability of a word given its class is the same in
 * every order, so it is left out.
 */
export async function trainClassModel(
  corpus: Corpus,
  classOf: Int32Array,
  { order, usesTags = false, runner }: ClassModelOptions,
): Promise<ModelPart> {
  const classes = countClasses(classOf);
  const text = classCorpus(corpus, { classOf, classes }, runner.store);
  const model = await trainLanguageModel(text, { order, runner });
  text.release();
  const ids = idsOfNumbers(model, classes);
  const wordIds = classOf.map((id) => ids[id]);
  return makePart(NGramInfo, { usesTags }, { wordIds }, { model: model.toPart() });
}

/** A class for each token, in which a word seen only once joins the stand-in for its spelling. */
export function poolRareWords(corpus: Corpus, lexicon: Lexicon): Int32Array {
  const counts = corpus.wordCounts;
  const classOf = new Int32Array(lexicon.size);
  for (let token = 0, classes = 0; token < lexicon.size; token++) {
    if (counts[token] !== 1) classOf[token] = classes++;
  }
  counts.forEach((count, word) => {
    if (count === 1) classOf[word] = classOf[lexicon.spellingOf(lexicon.words.word(word))];
  });
  return classOf;
}

/** Clusters pooled words by the exchange algorithm, so that unseen words get a class too. */
export async function exchangeClasses(
  corpus: Corpus,
  pools: Int32Array,
  classes: number,
  runner: Runner,
): Promise<Int32Array> {
  const text = classCorpus(corpus, { classOf: pools, classes: countClasses(pools) }, runner.store);
  const { classOf } = await clusterWords(text, { classes, runner });
  text.release();
  return pools.map((pool) => classOf[pool]);
}
