import { Runner } from '@noisy-channel/core';
import {
  readBlocks,
  readCorpus,
  toSource,
  type TextInput,
  type TextSource,
} from '@noisy-channel/corpus';
import { BEGIN, END } from '../words.js';
import { clusterWords, type ClusterOptions } from './cluster-words.js';

export interface TextClasses {
  /** The words of each class, the most frequent first. */
  classes: string[][];
  /** Of the text itself, under the unsmoothed class bigram model. */
  perplexity: number;
}

const BOUNDS = /(?<=^|\n)[ \t]*<s>(?=[ \t-\r])|(?<=^|[ \t-\r])<\/s>[ \t\r]*(?=\n)/g;

/** A leading `<s>` and a trailing `</s>` are the sentence's bounds, not words. */
function withoutBounds(input: TextInput): TextSource {
  return {
    name: toSource(input).name,
    async *open(): AsyncGenerator<Uint8Array> {
      for await (const { bytes } of readBlocks(input)) {
        const hasBounds = bytes.includes(BEGIN) || bytes.includes(END);
        yield hasBounds ? Buffer.from(bytes.toString().replace(BOUNDS, '')) : bytes;
      }
    },
  };
}

/** Sorts the words of tokenised text into classes by the exchange algorithm. */
export async function clusterText(
  input: TextInput,
  options: ClusterOptions = {},
): Promise<TextClasses> {
  const { runner = new Runner() } = options;
  const corpus = await readCorpus(withoutBounds(input), runner.store);
  const found = await clusterWords(corpus, { ...options, runner });
  corpus.release();
  const counts = corpus.wordCounts;
  const classes = Array.from({ length: found.classes }, (): string[] => []);
  for (const word of [...counts.keys()].sort((a, b) => counts[b] - counts[a] || a - b)) {
    classes[found.classOf[word]].push(corpus.vocabulary.word(word));
  }
  return { classes: classes.filter(({ length }) => length > 0), perplexity: found.perplexity };
}
