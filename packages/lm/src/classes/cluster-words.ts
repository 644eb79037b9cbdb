import { NoisyError, releaseAll, Runner, type Job, type Store } from '@noisy-channel/core';
import { Corpus, cutShards, shardCorpus, Vocabulary } from '@noisy-channel/corpus';
import { countBigrams, type Bigrams } from './bigram-counts.js';
import { Exchange } from './exchange.js';

export const DEFAULT_CLASSES = 100;
export const MAX_CLASSES = 4096;
const MAX_TOKENS = 2 ** 31 - 1;
const SHARD_TOKENS = { least: 2 ** 18, most: 2 ** 22 };

const MAX_PASSES = 20;
/** Passes end when one lowers the perplexity by less than this share. */
const LEAST_PROGRESS = 1e-3;

export interface ClusterOptions {
  /** A text with fewer words than this gets one class for each. */
  classes?: number;
  runner?: Runner;
}

export interface WordClasses {
  /** The class of each word of the corpus's vocabulary, from 0. */
  classOf: Int32Array;
  classes: number;
  /** Of the corpus itself, under the unsmoothed class bigram model. */
  perplexity: number;
}

interface ExchangeTypes {
  shard: Bigrams;
  /** `ranking` lists the words from the most frequent down. */
  parameters: { ranking: Int32Array; classes: number };
  output: { classOf: Int32Array; logLikelihood: number };
}

/** Each move depends on the last, so this is one task, whose work does not grow with the tokens. */
export const exchangeWords: Job<ExchangeTypes> = {
  name: 'lm/exchange',
  label: ({ classes }) => `sorting words into ${classes} classes`,
  map(bigrams, { ranking, classes }) {
    const classOf = new Int32Array(ranking.length + 1).fill(classes);
    ranking.forEach((word, rank) => (classOf[word] = Math.min(rank, classes - 1)));
    const exchange = new Exchange(bigrams, classOf, classes);
    const tokens = bigrams.counts.reduce((total, count) => total + count, 0);
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const gain = ranking.reduce((total, word) => total + exchange.improve(word), 0);
      if (gain < LEAST_PROGRESS * tokens) break;
    }
    return { output: { classOf: classOf.slice(0, -1), logLikelihood: exchange.logLikelihood() } };
  },
};

/** Induces word classes from plain text by the exchange algorithm. */
export async function clusterWords(
  corpus: Corpus,
  { classes: wanted = DEFAULT_CLASSES, runner = new Runner() }: ClusterOptions = {},
): Promise<WordClasses> {
  if (!Number.isInteger(wanted) || wanted < 1 || wanted > MAX_CLASSES) {
    const problem = `the number of classes must be a whole number from 1 to ${MAX_CLASSES}.`;
    throw new NoisyError('bad-option', problem);
  }
  const tokens = corpus.lengths.reduce((total, length) => total + (length && length + 1), 0);
  if (tokens === 0) throw new NoisyError('bad-input', `${corpus.name} has no words to cluster.`);
  if (tokens > MAX_TOKENS) {
    const problem = `${corpus.name} has more than ${MAX_TOKENS} tokens. Cluster a sample of it.`;
    throw new NoisyError('limit', problem);
  }
  const counts = corpus.wordCounts;
  const ranking = Int32Array.from(counts.keys()).sort((a, b) => counts[b] - counts[a] || a - b);
  const classes = Math.min(wanted, ranking.length);

  const shards = shardCorpus(corpus, SHARD_TOKENS);
  const { totals } = await runner.run(countBigrams, shards, { words: ranking.length });
  const { outputs } = await runner.run(exchangeWords, totals, { ranking, classes });
  const { classOf, logLikelihood } = outputs[0].load();
  releaseAll([...totals, ...outputs]);
  return { classOf, classes, perplexity: Math.exp(-logLikelihood / tokens) };
}

/** The corpus with each word's class in its place. Class 7 is the word `7`, and has the id 7. */
export function classCorpus(
  corpus: Corpus,
  { classOf, classes }: Pick<WordClasses, 'classOf' | 'classes'>,
  store: Store,
): Corpus {
  const names = new Vocabulary(Array.from({ length: classes }, (_, id) => String(id)));
  const result = new Corpus(corpus.name, names, store);
  const { lengths } = corpus;
  for (const { start, end } of cutShards(lengths.length, (at) => lengths[at] + 1, SHARD_TOKENS)) {
    const { tokens, offsets } = corpus.slice(start, end);
    for (let at = 0; at < tokens.length; at++) tokens[at] = classOf[tokens[at]];
    result.append({ tokens, offsets });
  }
  return result;
}
