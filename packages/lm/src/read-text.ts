import { NoisyError, type Store } from '@noisy-channel/core';
import { Corpus, readBlocks, toSource, Vocabulary, type TextInput } from '@noisy-channel/corpus';
import { TextKernel } from './text-kernel.js';

const USUAL_WORD_COUNT = 200_000;

/** What `readCorpus` gives, in half the time. */
export async function readText(input: TextInput, store: Store): Promise<Corpus> {
  const vocabulary = new Vocabulary();
  const corpus = new Corpus(toSource(input).name, vocabulary, store);
  const kernel = new TextKernel({ lookUp: vocabulary.intern.bind(vocabulary) }, USUAL_WORD_COUNT);
  for await (const block of readBlocks(input, (pieces) => kernel.join(pieces))) {
    const { tokens, offsets } = kernel.readWords(block);
    corpus.append({ tokens: tokens.slice(), offsets });
  }
  if (corpus.tokenCount === 0) throw emptyText(input);
  return corpus;
}

export function emptyText(input: TextInput): NoisyError {
  const problem = `${toSource(input).name} is empty. It needs one sentence on each line.`;
  return new NoisyError('bad-input', problem);
}
