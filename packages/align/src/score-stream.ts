import { NoisyError, Store } from '@noisy-channel/core';
import type { Aligner } from './aligner.js';
import {
  appendPairs,
  emptyCorpus,
  namesOf,
  readPairBatches,
  readPairs,
  type PairInput,
} from './input/pairs.js';
import type { TextOptions } from './session.js';
import { scorePairs } from './train.js';

/** Enough that fitting the model to each batch's words takes a small part of the time. */
const BATCH_TOKENS = 4_000_000;

/** Scores a text of any size in bounded memory. With syntax, it is read as a whole. */
export async function* streamScores(
  aligner: Aligner,
  input: PairInput,
  options: TextOptions = {},
): AsyncGenerator<Float64Array> {
  if (options.sourceSyntax ?? options.targetSyntax) {
    yield await scorePairs(
      aligner,
      await readPairs(input, options.runner?.store ?? new Store()),
      options,
    );
    return;
  }
  const names = namesOf(input);
  let corpus = emptyCorpus(names, new Store());
  let firstPair = 0;
  for await (const batch of readPairBatches(input)) {
    const { source, target } = corpus;
    if (source.tokenCount + target.tokenCount + source.sentenceCount >= BATCH_TOKENS) {
      yield await scorePairs(aligner, corpus, { ...options, firstPair });
      firstPair += source.sentenceCount;
      corpus = emptyCorpus(names, new Store());
    }
    appendPairs(corpus, batch);
  }
  if (corpus.source.sentenceCount === 0) {
    throw new NoisyError('bad-input', `${names[0]} is empty. It needs one sentence on each line.`);
  }
  yield await scorePairs(aligner, corpus, { ...options, firstPair });
}
