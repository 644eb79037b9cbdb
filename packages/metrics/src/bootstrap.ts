import { Random } from '@noisy-channel/core';
import { sumStatistics, type Metric } from './metric.js';

/** One row of additive statistics for each sentence. */
type Rows = readonly (readonly number[])[];

export interface BootstrapOptions {
  samples?: number;
  seed?: number;
}

export interface Estimate {
  score: number;
  /** Holds 95% of the resampled scores. */
  interval: [low: number, high: number];
}

export interface Comparison {
  system: Estimate;
  baseline: Estimate;
  /** The system's score less the baseline's. */
  difference: Estimate;
  /** How often chance alone would give a difference this large, in either direction. */
  pValue: number;
}

/** A score with its confidence interval, from test sets drawn with replacement. */
export function bootstrap(
  metric: Pick<Metric, 'score'>,
  rows: Rows,
  options: BootstrapOptions = {},
): Estimate {
  return estimate(metric.score(sumStatistics(rows)), resample(metric, rows, options));
}

/** Compares two outputs for the same sentences on the same drawn test sets (Koehn 2004). */
export function pairedBootstrap(
  metric: Pick<Metric, 'score'>,
  systemRows: Rows,
  baselineRows: Rows,
  options: BootstrapOptions = {},
): Comparison {
  // Both draw from the same seed, which is what pairs them.
  const [system, baseline] = [systemRows, baselineRows].map((rows) => ({
    score: metric.score(sumStatistics(rows)),
    samples: resample(metric, rows, options),
  }));
  const observed = system.score - baseline.score;
  const differences = system.samples.map((score, index) => score - baseline.samples[index]);
  // Shifting the differences to a mean of zero gives their spread if the systems were equal.
  const mean = differences.reduce((sum, value) => sum + value) / differences.length;
  const asLarge = differences.filter((value) => Math.abs(value - mean) >= Math.abs(observed));
  return {
    system: estimate(system.score, system.samples),
    baseline: estimate(baseline.score, baseline.samples),
    difference: estimate(observed, differences),
    pValue: (asLarge.length + 1) / (differences.length + 1),
  };
}

function resample(
  metric: Pick<Metric, 'score'>,
  rows: Rows,
  { samples = 1000, seed = 1 }: BootstrapOptions,
): Float64Array {
  const random = new Random(seed);
  return new Float64Array(samples).map(() =>
    metric.score(sumStatistics(rows.map(() => rows[random.below(rows.length)]))),
  );
}

function estimate(score: number, samples: Float64Array): Estimate {
  const sorted = samples.toSorted();
  const tail = Math.floor(sorted.length / 40);
  return { score, interval: [sorted[tail], sorted[sorted.length - 1 - tail]] };
}
