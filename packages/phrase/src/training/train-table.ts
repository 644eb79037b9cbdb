import { NoisyError, releaseAll, Runner, type Stored } from '@noisy-channel/core';
import type { AlignedShard, ParallelCorpus } from '@noisy-channel/corpus';
import { checkWholeNumber } from '../check-option.js';
import { PhraseTable } from '../table/phrase-table.js';
import { countJob } from './count-job.js';
import { shapeOf } from './pair-scorer.js';
import {
  addCensuses,
  emptyCensus,
  MAX_EXTRACTED_LENGTH,
  type PairCensus,
} from './pair-statistics.js';
import { scoreJob } from './score-job.js';
import { PHRASE_SMOOTHINGS, type PhraseSmoothing } from './smoothing.js';
import { wordLinksJob } from './word-links.js';

export interface PhraseTableOptions {
  /** The most words on either side of a pair. */
  maxLength: number;
  smoothing: PhraseSmoothing;
  /** How many translations of a source phrase to keep, the most frequent first; 0 for all. */
  maxTranslations: number;
  /** A pair seen once is kept only if its source has at most this many words; 0 for any. */
  maxSingletonLength: number;
  /** More pairs seen once are dropped, the longest first, to come within this many; 0 for no limit. */
  maxEntries: number;
  /** Whether six scores follow Moses' four: see docs/translation.md. */
  extraScores: boolean;
  /** Whether orientations look past unlinked words, which Moses takes for discontinuities. */
  orientsOverGaps: boolean;
  /** Whether the table keeps the counts behind its scores, as Moses' text format does. */
  keepCounts: boolean;
}

export const PHRASE_TABLE_DEFAULTS: PhraseTableOptions = {
  maxLength: 7,
  smoothing: 'kneser-ney',
  maxTranslations: 0,
  maxSingletonLength: 0,
  maxEntries: 0,
  extraScores: false,
  orientsOverGaps: false,
  keepCounts: false,
};

/** Each source word starts about one pair of each length, and a reducer takes this much for one. */
const BYTES_PER_PAIR = 250;
/** Larger partitions only miss the cache more often. */
const PARTITION_BYTES = 256 * 2 ** 20;
const PARTITIONS = { least: 16, most: 4096 };

/** Extracts and scores the phrase pairs of a corpus, given its shards with their word links. */
export async function trainPhraseTable(
  { source, target }: ParallelCorpus,
  shards: readonly Stored<AlignedShard>[],
  { runner = new Runner(), ...given }: Partial<PhraseTableOptions> & { runner?: Runner } = {},
): Promise<PhraseTable> {
  const options = phraseTableOptions(given);
  const { maxLength, smoothing, extraScores, orientsOverGaps, keepCounts } = options;
  const bytes = source.tokenCount * maxLength * BYTES_PER_PAIR;
  const needed = Math.ceil(bytes / Math.min(runner.taskMemory, PARTITION_BYTES));
  const partitions = Math.min(Math.max(needed, PARTITIONS.least), PARTITIONS.most);
  const words = { sourceWords: source.vocabulary.size, targetWords: target.vocabulary.size };
  const maxSingletonLength = options.maxSingletonLength || maxLength;
  const extraction = { maxLength, orientsOverGaps, maxSingletonLength, partitions };
  const [wordLinks, counted] = await Promise.all([
    runner.run(wordLinksJob, shards, words).then(({ totals }) => totals[0].load()),
    runner.run(countJob, shards, extraction).then(({ totals }) => totals),
  ]);
  const census = counted.map((pairs) => pairs.load().census).reduce(addCensuses, emptyCensus());
  if (census.pairs === 0) {
    const problem = `${source.name} and ${target.name} give no phrase pairs, as too few of their words are linked.`;
    throw new NoisyError('bad-input', `${problem} Check that their lines translate each other.`);
  }
  const scoring = { smoothing, extraScores, keepCounts, census, wordLinks };
  const { totals: pieces } = await runner.run(scoreJob, counted, {
    ...scoring,
    partitions,
    maxTranslations: options.maxTranslations || Infinity,
    maxSingletonLength: Math.min(
      maxSingletonLength,
      singletonLengthWithin(options.maxEntries || Infinity, census),
    ),
  });
  releaseAll(counted);
  const table = PhraseTable.join(shapeOf(scoring), pieces);
  releaseAll(pieces);
  return table;
}

/** Fills in the defaults and checks the result. */
export function phraseTableOptions(
  given: Partial<PhraseTableOptions>,
  defaults: PhraseTableOptions = PHRASE_TABLE_DEFAULTS,
): PhraseTableOptions {
  const keys = Object.keys(PHRASE_TABLE_DEFAULTS) as (keyof PhraseTableOptions)[];
  const chosen = Object.fromEntries(keys.map((key) => [key, given[key] ?? defaults[key]]));
  const options: PhraseTableOptions = { ...PHRASE_TABLE_DEFAULTS, ...chosen };
  checkWholeNumber('maxLength', options.maxLength, 1, MAX_EXTRACTED_LENGTH);
  for (const limit of ['maxTranslations', 'maxSingletonLength', 'maxEntries'] as const) {
    checkWholeNumber(limit, options[limit], 0);
  }
  if (PHRASE_SMOOTHINGS.includes(options.smoothing)) return options;
  throw new NoisyError('bad-option', `smoothing must be one of ${PHRASE_SMOOTHINGS.join(', ')}.`);
}

/** Single words always stay, or they would become unknown. */
function singletonLengthWithin(maxEntries: number, census: PairCensus): number {
  let length = MAX_EXTRACTED_LENGTH;
  for (let entries = census.pairs; entries > maxEntries && length > 1; length--) {
    entries -= census.singletonsByLength[length];
  }
  return length;
}
