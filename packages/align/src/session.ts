import { NoisyError, onDemand, releaseAll, Runner, type Stored } from '@noisy-channel/core';
import {
  cutShards,
  type AlignedShard,
  type Corpus,
  type ParallelCorpus,
} from '@noisy-channel/corpus';
import type { Aligner, Language } from './aligner.js';
import { extendAligner, type Start } from './extend.js';
import { cellCount, MAX_SENTENCE_LENGTH, type TextShard } from './inference/grid.js';
import type { Dictionary } from './input/dictionary.js';
import type { Syntax } from './input/syntax.js';
import { linkingJob } from './jobs/linking-job.js';
import { scoringJob } from './jobs/scoring-job.js';
import { trainingJob } from './jobs/training-job.js';
import type { LinkChoice } from './links/choose-links.js';
import { estimate, type Counts, type Parameters } from './model/parameters.js';
import type { Stage } from './model/recipes.js';
import { both, SIDE_NAMES, SOURCE, TARGET, type Both, type Side } from './sides.js';

export interface TextOptions {
  sourceSyntax?: Syntax;
  targetSyntax?: Syntax;
  runner?: Runner;
  onWarning?: (message: string) => void;
  /** How many pairs came before this text, for the numbers in warnings. */
  firstPair?: number;
}

/** In cells. Each shard reads the whole table once a pass, so shards are few and large. */
const SHARD_SIZE = { least: 300_000, most: 4_000_000, count: 8 };
/** What a token costs beside its cells, in cells. */
const TOKEN_WEIGHT = 2;

/** An aligner at work on one text, whose new words follow the aligner's own. */
export class Session {
  private readonly texts: Both<Corpus>;
  private readonly languages: Both<Language>;
  private readonly shards: Stored<TextShard>[];
  private readonly runner: Runner;
  private counts: Counts;
  private model: Parameters;

  /** @param learns Whether the text's words count towards the frequencies, for training on it. */
  constructor(
    private readonly start: Start,
    corpus: ParallelCorpus,
    options: TextOptions & { dictionary?: Dictionary },
    learns: boolean,
  ) {
    const texts = (this.texts = [corpus.source, corpus.target]);
    this.runner = options.runner ?? new Runner();
    this.shards = this.cut([options.sourceSyntax, options.targetSyntax]);
    const words = both((side) => ({
      vocabulary: texts[side].vocabulary,
      wordCounts: learns ? texts[side].wordCounts : undefined,
    }));
    const { languages, setting, counts } = extendAligner(start, words, options.dictionary);
    this.languages = languages;
    this.counts = counts;
    this.model = estimate(setting, counts);
    warnOfLongPairs(corpus, options);
  }

  /** Adds the text's counts to those that it started from, and gives each pass's log likelihood. */
  async train(stages: Stage[], softPasses: number): Promise<number[]> {
    const { frequency } = this.languages[SOURCE];
    const shards = this.shards.length;
    // A word's row grows about as the root of its frequency.
    const ranges = cutShards(frequency.length, (word) => Math.sqrt(frequency[word] + 1), {
      least: 1,
      most: Infinity,
      count: Math.max(Math.min(shards, 4), shards >> 2),
    });
    const { parameters, totals } = await this.runner.run(trainingJob, this.shards, {
      model: this.model,
      prior: this.counts,
      stages,
      softPasses,
      bounds: [0, ...ranges.map(({ end }) => end)],
      logLikelihoods: [],
    });
    releaseAll(totals);
    this.model = parameters.model;
    this.counts = parameters.counts ?? this.counts;
    return parameters.logLikelihoods;
  }

  async link(choice: LinkChoice): Promise<Stored<AlignedShard>[]> {
    return (await this.runner.run(linkingJob, this.shards, { model: this.model, choice })).outputs;
  }

  async score(): Promise<Float64Array[]> {
    const twins = this.languages[SOURCE].vocabulary.idsIn(this.languages[TARGET].vocabulary);
    const { outputs } = await this.runner.run(scoringJob, this.shards, {
      model: this.model,
      twins,
    });
    const scores = outputs.map((output) => output.load());
    releaseAll(outputs);
    return scores;
  }

  toAligner(): Aligner {
    const { start, languages, counts, texts } = this;
    const inputs = { source: texts[SOURCE].hash(), target: texts[TARGET].hash() };
    return { ...start, languages, counts, inputs };
  }

  private cut(syntax: Both<Syntax | undefined>): Stored<TextShard>[] {
    const { texts } = this;
    const slicers = both((side) => this.syntaxSlicer(side, syntax[side]));
    const [sources, targets] = both((side) => texts[side].lengths);
    const weightOf = (pair: number): number =>
      cellCount(sources[pair], targets[pair]) + TOKEN_WEIGHT * (sources[pair] + targets[pair] + 1);
    let nextTokens: Both<number> = [0, 0];
    return cutShards(sources.length, weightOf, SHARD_SIZE).map(({ start, end }) => {
      const from = nextTokens;
      const to = (nextTokens = both((side) =>
        texts[side].lengths.subarray(start, end).reduce((sum, length) => sum + length, from[side]),
      ));
      return onDemand(() => ({
        firstPair: start,
        source: texts[SOURCE].slice(start, end),
        target: texts[TARGET].slice(start, end),
        syntax: both((side) => slicers[side]?.(from[side], to[side])),
      }));
    });
  }

  private syntaxSlicer(side: Side, syntax?: Syntax): ReturnType<Syntax['slicer']> | undefined {
    const { tags, parsed } = this.start.languages[side].contexts;
    const name = SIDE_NAMES[side];
    syntax?.checkAgainst(this.texts[side]);
    if (tags.length === 0 && syntax) {
      const problem = `the model was trained without ${name} tags. Leave out ${syntax.name}, or train again.`;
      throw new NoisyError('bad-option', problem);
    }
    if (tags.length > 0 && (!syntax || (parsed && !syntax.parsed))) {
      const problem = `the model was trained with ${name} ${parsed ? 'trees' : 'tags'}. Give them with --${name}-syntax.`;
      throw new NoisyError('bad-option', problem);
    }
    return syntax?.slicer(tags, parsed);
  }
}

const MOST_WARNINGS = 100;

function warnOfLongPairs(
  { source, target }: ParallelCorpus,
  { onWarning, firstPair = 0 }: TextOptions,
): void {
  const [sources, targets] = [source.lengths, target.lengths];
  const limit = `more than ${MAX_SENTENCE_LENGTH} tokens on one side`;
  let long = 0;
  for (let pair = 0; pair < sources.length; pair++) {
    if (Math.max(sources[pair], targets[pair]) <= MAX_SENTENCE_LENGTH) continue;
    if (++long <= MOST_WARNINGS)
      onWarning?.(`pair ${firstPair + pair + 1} has ${limit}, and is left unaligned.`);
  }
  if (long > MOST_WARNINGS) onWarning?.(`${long - MOST_WARNINGS} further pairs have ${limit}.`);
}
