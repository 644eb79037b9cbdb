import { NoisyError, type Store } from '@noisy-channel/core';
import { readCorpus, type Corpus } from './corpus.js';
import type { Sentences } from './sentences.js';
import type { TextInput } from './text-source.js';

/** Two corpora with the same number of sentences, each translating the other. */
export interface ParallelCorpus {
  source: Corpus;
  target: Corpus;
}

export interface ParallelShard {
  /** The index of the shard's first pair in the corpus, from 0. */
  firstPair: number;
  source: Sentences;
  target: Sentences;
}

/**
 * The word links of some sentence pairs. Pair `i` has those from `offsets[i]` up to
 * `offsets[i + 1]`, as 0-based positions, sorted by source and then by target position.
 */
export interface Links {
  offsets: Int32Array;
  source: Uint16Array;
  target: Uint16Array;
  /** Between 0 and 1 for each link, where the aligner gave one. */
  confidence?: Float32Array;
}

export interface AlignedShard extends ParallelShard {
  links: Links;
}

export async function readParallelCorpus(
  source: TextInput,
  target: TextInput,
  store: Store,
): Promise<ParallelCorpus> {
  return pairUp(await readCorpus(source, store), await readCorpus(target, store));
}

/** Checks that two corpora match line by line. Blank lines that only one ends with are dropped. */
export function pairUp(source: Corpus, target: Corpus): ParallelCorpus {
  const [sourceLines, targetLines] = [source.sentenceCount, target.sentenceCount];
  source.trimBlankEnd(targetLines);
  target.trimBlankEnd(sourceLines);
  if (source.sentenceCount === target.sentenceCount) return { source, target };
  throw unequalLengths(source.name, sourceLines, target.name, targetLines);
}

/** The error for two files that should match line by line. */
export function unequalLengths(
  firstName: string,
  firstLines: number,
  secondName: string,
  secondLines: number,
): NoisyError {
  return new NoisyError(
    'bad-input',
    `the files differ in length: ${firstName} has ${firstLines} lines and ${secondName} has ${secondLines}. Each line of one must match the same line of the other.`,
  );
}
