import { createHash, type Hash } from 'node:crypto';
import {
  IntList,
  NoisyError,
  releaseAll,
  withRoom,
  type Store,
  type Stored,
} from '@noisy-channel/core';
import { readBlocks } from './read-text.js';
import { countSentences, encodeBlock, type Sentences } from './sentences.js';
import { toSource, type TextInput } from './text-source.js';
import { Vocabulary } from './vocabulary.js';

/** A text stored once as token ids: one sentence for each line, blank lines included. */
export class Corpus {
  tokenCount: number = 0;
  private readonly blocks: Stored<Int32Array>[] = [];
  private readonly blockStarts: number[] = [];
  private readonly sentenceLengths: IntList = new IntList();
  private readonly tokenHash: Hash = createHash('sha256');
  private counts: Float64Array = new Float64Array(0);

  constructor(
    /** What messages call it, usually a path. */
    readonly name: string,
    readonly vocabulary: Vocabulary,
    private readonly store: Store,
  ) {}

  get sentenceCount(): number {
    return this.sentenceLengths.length;
  }

  /** The number of tokens in each sentence. */
  get lengths(): Int32Array {
    return this.sentenceLengths.values.subarray(0, this.sentenceCount);
  }

  /** How often each word of the vocabulary occurs. */
  get wordCounts(): Float64Array {
    const { size } = this.vocabulary;
    return (this.counts = withRoom(this.counts, size)).subarray(0, size);
  }

  /** A SHA-256 of the words and sentences, so neither spacing nor line endings change it. */
  hash(): string {
    const { bytes, offsets } = this.vocabulary.toPart().arrays;
    return this.tokenHash.copy().update(this.lengths).update(offsets).update(bytes).digest('hex');
  }

  append(sentences: Sentences): void {
    const { tokens, offsets } = sentences;
    this.blockStarts.push(this.sentenceCount);
    for (let index = 0; index < countSentences(sentences); index++) {
      this.sentenceLengths.push(offsets[index + 1] - offsets[index]);
    }
    const counts = this.wordCounts;
    for (let at = 0; at < tokens.length; at++) counts[tokens[at]]++;
    this.tokenCount += tokens.length;
    this.tokenHash.update(tokens);
    this.blocks.push(this.store.put(tokens));
  }

  /** Drops blank lines from the end, but keeps at least `count` sentences. */
  trimBlankEnd(count: number): void {
    const lengths = this.sentenceLengths;
    while (lengths.length > count && lengths.values[lengths.length - 1] === 0) lengths.length--;
  }

  /** A copy of the sentences from `start` up to `end`. */
  slice(start: number, end: number): Sentences {
    const { lengths, blockStarts } = this;
    const offsets = new Int32Array(end - start + 1);
    for (let index = 0; index < end - start; index++) {
      offsets[index + 1] = offsets[index] + lengths[start + index];
    }
    const tokens = new Int32Array(offsets[end - start]);
    let block = blockStarts.findLastIndex((first) => first <= start);
    let skipped = 0;
    for (let index = blockStarts[block]; index < start; index++) skipped += lengths[index];
    for (let filled = 0; filled < tokens.length; skipped = 0) {
      const piece = this.blocks[block++].load().subarray(skipped, skipped + tokens.length - filled);
      tokens.set(piece, filled);
      filled += piece.length;
    }
    return { tokens, offsets };
  }

  release(): void {
    releaseAll(this.blocks);
  }
}

/** Reads tokenised text, adding its words to `vocabulary`. A text without words is refused. */
export async function readCorpus(
  input: TextInput,
  store: Store,
  vocabulary: Vocabulary = new Vocabulary(),
): Promise<Corpus> {
  const corpus = new Corpus(toSource(input).name, vocabulary, store);
  for await (const block of readBlocks(input)) corpus.append(encodeBlock(block, vocabulary, 'add'));
  if (corpus.tokenCount === 0) {
    throw new NoisyError(
      'bad-input',
      `${corpus.name} is empty. It needs one sentence on each line.`,
    );
  }
  return corpus;
}
