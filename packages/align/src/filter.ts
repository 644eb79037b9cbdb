import { createHash } from 'node:crypto';
import { NoisyError, PairMap, releaseAll, Runner, type Stored } from '@noisy-channel/core';
import { splitTokens, type ParallelCorpus } from '@noisy-channel/corpus';
import type { Aligner } from './aligner.js';
import { MAX_SENTENCE_LENGTH } from './inference/grid.js';
import {
  appendPairs,
  emptyCorpus,
  namesOf,
  readPairBatches,
  type PairInput,
} from './input/pairs.js';
import { both, SOURCE, TARGET, type Both } from './sides.js';
import { learnAligner, scorePairs } from './train.js';

/** In the order in which they are tested. */
export const REASONS = [
  'empty',
  'too-long',
  'length-ratio',
  'copy',
  'duplicate',
  'low-score',
] as const;
export type Reason = (typeof REASONS)[number];

export const FILTER_DEFAULTS = { maxLength: 250, maxRatio: 4, minScore: 0.5 } as const;

export interface FilterOptions {
  /** What scores the pairs. By default, one is trained on those that pass the other tests. */
  aligner?: Aligner;
  /** The most tokens on a side. */
  maxLength?: number;
  /** The most times that one side may be longer than the other, with a token added to each. */
  maxRatio?: number;
  minScore?: number;
  /** How to find a line's tokens; by default, at its spaces. Lines are kept as they were. */
  tokenize?: (line: string) => string[];
  runner?: Runner;
}

export interface Verdict {
  /** From 1. */
  line: number;
  source: string;
  target: string;
  /** Why the pair is rejected, if it is. */
  reason?: Reason;
  /** Only for a pair that passed the other tests. */
  score?: number;
}

export interface FilteredCorpus {
  /** Every pair in order, a batch at a time. It may be called again. */
  verdicts(): Generator<Verdict[]>;
  release(): void;
}

/** Lines as UTF-8, and for each pair its index in REASONS or -1. */
interface HeldBatch {
  text: Both<Uint8Array>;
  reasons: Int8Array;
}

/** Judges each pair of a parallel text, which waits in the runner's store meanwhile. */
export async function filterPairs(
  input: PairInput,
  options: FilterOptions = {},
): Promise<FilteredCorpus> {
  const {
    runner = new Runner(),
    tokenize = splitTokens,
    minScore = FILTER_DEFAULTS.minScore,
  } = options;
  if (Number.isNaN(minScore))
    throw new NoisyError('bad-option', 'the least score must be a number.');
  const judge = ruleJudge(options);
  const corpus = emptyCorpus(namesOf(input), runner.store);
  const held: Stored<HeldBatch>[] = [];
  for await (const batch of readPairBatches(input)) {
    const tokens = both((side) => batch[side].map((line) => tokenize(line)));
    const reasons = tokens[SOURCE].map((source, index) => judge(source, tokens[TARGET][index]));
    appendPairs(
      corpus,
      both((side) => tokens[side].map((words, index) => (reasons[index] ? '' : words.join(' ')))),
    );
    held.push(
      runner.store.put({
        text: both((side) => new TextEncoder().encode(batch[side].join('\n'))),
        reasons: Int8Array.from(reasons, (reason) => (reason ? REASONS.indexOf(reason) : -1)),
      }),
    );
  }
  const scores = await scoreSurvivors(corpus, options.aligner, runner);
  return {
    verdicts: () => verdictsOf(held, scores, minScore),
    release: () => {
      releaseAll(held);
    },
  };
}

function ruleJudge(
  options: FilterOptions,
): (source: string[], target: string[]) => Reason | undefined {
  const { maxLength = FILTER_DEFAULTS.maxLength, maxRatio = FILTER_DEFAULTS.maxRatio } = options;
  if (!(maxLength >= 1 && maxLength <= MAX_SENTENCE_LENGTH && maxRatio >= 1)) {
    const problem = `the longest length must be from 1 to ${MAX_SENTENCE_LENGTH}, and the ratio at least 1.`;
    throw new NoisyError('bad-option', problem);
  }
  const seen = new PairMap();
  return (source, target) => {
    const shorter = Math.min(source.length, target.length);
    const longer = Math.max(source.length, target.length);
    if (shorter === 0) return 'empty';
    if (longer > maxLength) return 'too-long';
    if (longer + 1 > maxRatio * (shorter + 1)) return 'length-ratio';
    const sides = [source.join(' '), target.join(' ')];
    if (sides[SOURCE].toLowerCase() === sides[TARGET].toLowerCase()) return 'copy';
    const hash = createHash('sha1').update(sides.join('\n')).digest();
    const fresh = seen.size;
    return seen.getOrAdd(hash.readInt32LE(0), hash.readInt32LE(4), fresh) < fresh
      ? 'duplicate'
      : undefined;
  };
}

async function scoreSurvivors(
  corpus: ParallelCorpus,
  given: Aligner | undefined,
  runner: Runner,
): Promise<Float64Array> {
  const { source, target } = corpus;
  if (source.sentenceCount === 0) {
    throw new NoisyError(
      'bad-input',
      `${source.name} is empty. It needs one sentence on each line.`,
    );
  }
  try {
    if (source.tokenCount === 0) return new Float64Array(0);
    return await scorePairs(given ?? (await learnAligner(corpus, { runner })), corpus, { runner });
  } finally {
    source.release();
    target.release();
  }
}

function* verdictsOf(
  held: readonly Stored<HeldBatch>[],
  scores: Float64Array,
  minScore: number,
): Generator<Verdict[]> {
  let line = 0;
  for (const stored of held) {
    const { text, reasons } = stored.load();
    const [sources, targets] = both((side) => Buffer.from(text[side]).toString().split('\n'));
    yield sources.map((source, index) => {
      const pair = { line: ++line, source, target: targets[index] };
      if (reasons[index] >= 0) return { ...pair, reason: REASONS[reasons[index]] };
      const score = scores[line - 1];
      return { ...pair, score, reason: score < minScore ? 'low-score' : undefined };
    });
  }
}
