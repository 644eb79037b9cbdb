import { releaseAll, Runner, type Stored } from '@noisy-channel/core';
import {
  cutShards,
  shardParallelCorpus,
  type AlignedShard,
  type ParallelCorpus,
} from '@noisy-channel/corpus';
import type { Symmetrization } from './choose-links.js';
import { cellCount, MAX_SENTENCE_LENGTH } from './grid.js';
import { linkingJob } from './linking-job.js';
import { emptyCounts, estimate, type Setting } from './parameters.js';
import { RECIPES, type ModelName, type Recipe } from './recipes.js';
import { both, SOURCE, TARGET } from './sides.js';
import { trainingJob } from './training-job.js';
import { describeWords } from './word-forms.js';

export interface AlignerOptions {
  /** `joint` by default. */
  model?: ModelName;
  /** Settings to use in place of the model's own. */
  recipe?: Partial<Recipe>;
  symmetrization?: Symmetrization;
  runner?: Runner;
  onWarning?: (message: string) => void;
}

export interface TrainedAligner {
  /** In corpus order, with link confidences. They are the caller's to release. */
  shards: Stored<AlignedShard>[];
}

/** In cells. Each shard reads the whole table once a pass, so shards are few and large. */
const SHARD_SIZE = { least: 300_000, most: 4_000_000, count: 8 };

export async function trainAligner(
  corpus: ParallelCorpus,
  options: AlignerOptions = {},
): Promise<TrainedAligner> {
  const { model = 'joint', runner = new Runner(), onWarning } = options;
  const { symmetrization = model === 'joint' ? 'posterior' : 'grow-diag-final-and' } = options;
  const recipe = { ...RECIPES[model], ...options.recipe };
  const sides = [corpus.source, corpus.target];
  corpus.source.lengths.forEach((length, index) => {
    if (Math.max(length, corpus.target.lengths[index]) <= MAX_SENTENCE_LENGTH) return;
    onWarning?.(`pair ${index + 1} has more than ${MAX_SENTENCE_LENGTH} tokens and gets no links.`);
  });
  const forms = both((side) =>
    describeWords(sides[side].vocabulary, sides[side].wordCounts, recipe),
  );
  const setting: Setting = { recipe, generated: [SOURCE, TARGET], forms };
  const shards = shardParallelCorpus(corpus, SHARD_SIZE, (s, t) => cellCount(s, t) + s + t + 1);
  const { frequency } = forms[SOURCE];
  const count = Math.max(Math.min(4, shards.length), shards.length >> 2);
  const ranges = cutShards(frequency.length, (word) => Math.sqrt(frequency[word]), {
    least: 1,
    most: Infinity,
    count,
  });
  const trained = await runner.run(trainingJob, shards, {
    model: estimate(setting, emptyCounts(setting)),
    pass: 0,
    bounds: [0, ...ranges.map(({ end }) => end)],
    logLikelihoods: [],
  });
  releaseAll(trained.totals);
  const choice = { symmetrization, threshold: recipe.threshold };
  const linked = await runner.run(linkingJob, shards, { model: trained.parameters.model, choice });
  return { shards: linked.outputs };
}
