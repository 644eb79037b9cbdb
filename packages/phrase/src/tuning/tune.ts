import { NoisyError, onDemand, Random, releaseAll, Runner, type Stored } from '@noisy-channel/core';
import { cutShards } from '@noisy-channel/corpus';
import { BLEU_STATISTICS, bleuScore } from '@noisy-channel/metrics';
import { checkWholeNumber } from '../check-option.js';
import type { TranslationSystem } from '../system/translation-system.js';
import { CandidatePool } from './candidate-pool.js';
import type { DevPair } from './dev-pair.js';
import { maximizeExpectedBleu, sharpened } from './expected-bleu.js';
import { nbestJob, type ShardCandidates } from './nbest-job.js';

export const DEFAULT_ROUNDS = 6;
export const MAX_ROUNDS = 100;

const NBEST = 100;
/** Each shard ranks the frequent phrases anew, so they are few. */
const SHARD_TOKENS = { least: 1000, most: 4000, count: 4 };

export interface TuningOptions {
  /** How often the weights are fitted to fresh translations of the dev set. */
  rounds?: number;
  seed?: number;
  runner?: Runner;
}

export interface Tuned {
  system: TranslationSystem;
  /** The dev set's BLEU, on tokens. */
  bleuBefore: number;
  bleuAfter: number;
}

/** Fills in the defaults and checks the result. */
export function tuningOptions(options: TuningOptions): { rounds: number; seed: number } {
  const { rounds = DEFAULT_ROUNDS, seed = 1 } = options;
  checkWholeNumber('rounds', rounds, 1, MAX_ROUNDS);
  checkWholeNumber('seed', seed, 0);
  return { rounds, seed };
}

/** The system with the weights that translated the dev pairs best, its first ones included. */
export async function tuneSystem(
  untuned: TranslationSystem,
  dev: readonly DevPair[],
  options: TuningOptions = {},
): Promise<Tuned> {
  const { rounds, seed } = tuningOptions(options);
  const { runner = new Runner() } = options;
  if (dev.length === 0) throw new NoisyError('bad-input', 'tuning needs at least one dev pair.');
  const shards = cutShards(dev.length, (pair) => dev[pair].source.length + 1, SHARD_TOKENS).map(
    ({ start, end }) => onDemand(() => dev.slice(start, end)),
  );
  const pool = new CandidatePool(dev.length, untuned.weights.length);
  const measure = async (system: TranslationSystem, round: number): Promise<number> => {
    const label =
      round < rounds ? `tuning, round ${round + 1} of ${rounds}` : 'checking the weights';
    const parameters = { system: system.toPart(), nbest: round < rounds ? NBEST : 1, label };
    return addToPool(pool, (await runner.run(nbestJob, shards, parameters)).outputs);
  };
  const bleuBefore = await measure(untuned, 0);
  let best: Tuned = { system: untuned, bleuBefore, bleuAfter: bleuBefore };
  const { unknownWordPenalty } = untuned.offsets;
  let weights = sharpened(pool, untuned.weights.with(unknownWordPenalty, 0));
  for (let round = 1; round <= rounds; round++) {
    weights = maximizeExpectedBleu(pool, weights, unknownWordPenalty, new Random(seed, round));
    const system = withDirection(untuned, weights);
    const bleuAfter = await measure(system, round);
    if (bleuAfter > best.bleuAfter) best = { system, bleuBefore, bleuAfter };
  }
  return best;
}

/** Gives the BLEU of the first candidates. */
function addToPool(pool: CandidatePool, outputs: Stored<ShardCandidates>[]): number {
  const totals = new Float64Array(BLEU_STATISTICS);
  let sentence = 0;
  for (const output of outputs) {
    const { counts, ...candidates } = output.load();
    let first = 0;
    for (const count of counts) {
      totals.forEach(
        (_, at) => (totals[at] += candidates.statistics[first * BLEU_STATISTICS + at]),
      );
      pool.add(sentence++, candidates, first, (first += count));
    }
  }
  releaseAll(outputs);
  return bleuScore(totals);
}

/** As in Moses, the sizes of tuned weights add up to 1, and that of unknown words stays. */
function withDirection(system: TranslationSystem, weights: Float64Array): TranslationSystem {
  const size = weights.reduce((sum, weight) => sum + Math.abs(weight), 0) || 1;
  const fixed = system.offsets.unknownWordPenalty;
  return system.withWeights(
    weights.map((weight) => weight / size).with(fixed, system.weights[fixed]),
  );
}
