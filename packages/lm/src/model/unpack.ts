import { messageOf } from '@noisy-channel/schema';
import { LanguageModelInfo } from '@noisy-channel/schema/lm/v1/language_model';
import type { WholeTables } from '../tables/section.js';
import { BATCH_NGRAMS, newBatch, type NgramBatch } from '../tables/ngram-batch.js';
import { TableBuilder } from '../tables/table-builder.js';
import type { LanguageModel } from './language-model.js';

/** The tables that a model was, or could have been, packed from. */
export function unpack(model: LanguageModel): WholeTables {
  const { vocabulary, characters, ngramCounts, order } = model;
  const [unigrams, backoffs] = [
    new Float32Array(vocabulary.size),
    new Float32Array(vocabulary.size),
  ];
  model.forEachNgram(model.emptyState, (word, logProbability, next) => {
    unigrams[word] = logProbability;
    backoffs[word] = model.backoffWeight(next);
  });
  unigrams[model.beginOfSentence] = messageOf(
    model.toPart(),
    LanguageModelInfo,
  ).beginLogProbability;
  const builder = new TableBuilder(
    { vocabulary, characters, unigrams },
    backoffs,
    ngramCounts.slice(1),
  );
  for (let length = 2; length <= order; length++) {
    listNgrams(model, length, (batch) => {
      builder.add(length, batch);
    });
  }
  return builder.finish();
}

/** Hands over all of a model's n-grams of one length, in a batch that is then used again. */
export function listNgrams(
  model: LanguageModel,
  length: number,
  take: (batch: NgramBatch) => void,
): void {
  const batch = newBatch(length);
  const path = new Int32Array(length);
  let depth = 0;
  const visit = (word: number, logProbability: number, next: number): void => {
    path[depth++] = word;
    const isState = model.contextLength(next) === depth;
    if (depth === length) {
      for (let at = 0; at < length; at++) batch.words[batch.count * length + at] = path[at];
      batch.logProbabilities[batch.count] = logProbability;
      batch.backoffs[batch.count] = isState ? model.backoffWeight(next) : 0;
      if (++batch.count === BATCH_NGRAMS) {
        take(batch);
        batch.count = 0;
      }
    } else if (isState) model.forEachNgram(next, visit);
    depth--;
  };
  model.forEachNgram(model.emptyState, visit);
  take(batch);
}
