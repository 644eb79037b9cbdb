import type { Random } from '@noisy-channel/core';
import { BLEU_STATISTICS } from '@noisy-channel/metrics';
import type { CandidateList, CandidatePool } from './candidate-pool.js';

const BATCH_SENTENCES = 16;
const LEAST_STEPS = 400;
const LEARNING_RATE = 0.1;
/** How strongly weights are held near where they were: the fewer the sentences, the more it tells. */
const INERTIA = 1;
/** The length of the weights, each times its feature's spread, at which the softmax starts. */
const SHARPNESS = 16;
const RATIO_UNCERTAINTY = 0.005;
const ORDER = (BLEU_STATISTICS - 2) / 2;
const [LENGTH, REFERENCE_LENGTH, MATCHES, NGRAMS] = [0, 1, 2, 2 + ORDER];

/** A candidate this far below the best is too improbable to matter. */
const NEGLIGIBLE = -9;

/**
 * Weights that raise the BLEU of the statistics expected under a softmax over each sentence's
 * candidates (Smith and Eisner 2006), found with Adam. The weight at `fixed` stays as it is.
 */
export function maximizeExpectedBleu(
  pool: CandidatePool,
  initial: Float64Array,
  fixed: number,
  random: Random,
): Float64Array {
  const spreads = featureSpreads(pool);
  const objective = new ExpectedBleu(pool, initial);
  const weights = initial.slice();
  const [gradient, momentum, energy] = [0, 1, 2].map(() => new Float64Array(pool.width));
  const order = [...pool.lists.keys()];
  const batches = Math.ceil(order.length / BATCH_SENTENCES);
  const steps = Math.max(LEAST_STEPS, 2 * batches);
  const decay = INERTIA / order.length;
  for (let step = 0; step < steps; step++) {
    const first = (step % batches) * BATCH_SENTENCES;
    if (first === 0) random.shuffle(order);
    const batch = order.slice(first, first + BATCH_SENTENCES);
    gradient.fill(0);
    for (const sentence of batch) objective.addGradient(sentence, weights, gradient);
    const rate = LEARNING_RATE * (1 - step / steps);
    for (let column = 0; column < pool.width; column++) {
      const spread = spreads[column];
      if (column === fixed || spread === 0) continue;
      const pull = decay * (weights[column] - initial[column]) * spread;
      const slope = gradient[column] / (batch.length * spread) - pull;
      momentum[column] += 0.1 * (slope - momentum[column]);
      energy[column] += (slope * slope - energy[column]) / Math.min(step + 1, 100);
      weights[column] += (rate * momentum[column]) / (Math.sqrt(energy[column]) + 1e-12) / spread;
    }
  }
  return weights;
}

/** The same ranking on a scale at which a few of each sentence's candidates are probable. */
export function sharpened(pool: CandidatePool, weights: Float64Array): Float64Array {
  const length = Math.hypot(
    ...featureSpreads(pool).map((spread, column) => spread * weights[column]),
  );
  return length > 0 ? weights.map((weight) => (weight * SHARPNESS) / length) : weights;
}

class ExpectedBleu {
  /** Each sentence's expected statistics when it was last visited, and their sum. */
  private readonly expected: Float64Array;
  private readonly totals: Float64Array = new Float64Array(BLEU_STATISTICS);
  /** What one more of each statistic adds to log BLEU, times the number of sentences. */
  private readonly slopes: Float64Array = new Float64Array(BLEU_STATISTICS);
  private readonly probabilities: Float64Array;

  constructor(
    private readonly pool: CandidatePool,
    weights: Float64Array,
  ) {
    this.expected = new Float64Array(pool.lists.length * BLEU_STATISTICS);
    this.probabilities = new Float64Array(pool.longestList);
    for (const sentence of pool.lists.keys()) this.expect(sentence, weights);
  }

  addGradient(sentence: number, weights: Float64Array, gradient: Float64Array): void {
    this.expect(sentence, weights);
    this.findSlopes();
    const { probabilities, slopes, expected } = this;
    const { count, features, statistics } = this.pool.lists[sentence];
    const { width } = this.pool;
    for (let row = 0; row < count; row++) {
      if (probabilities[row] === 0) continue;
      let gain = 0;
      for (let column = 0; column < BLEU_STATISTICS; column++) {
        const mean = expected[sentence * BLEU_STATISTICS + column];
        gain += slopes[column] * (statistics[row * BLEU_STATISTICS + column] - mean);
      }
      gain *= probabilities[row];
      for (let column = 0; column < width; column++)
        gradient[column] += gain * features[row * width + column];
    }
  }

  private expect(sentence: number, weights: Float64Array): void {
    const { probabilities, expected, totals } = this;
    const list = this.pool.lists[sentence];
    this.findProbabilities(list, weights);
    const start = sentence * BLEU_STATISTICS;
    for (let column = 0; column < BLEU_STATISTICS; column++)
      totals[column] -= expected[start + column];
    expected.fill(0, start, start + BLEU_STATISTICS);
    for (let row = 0; row < list.count; row++) {
      if (probabilities[row] === 0) continue;
      for (let column = 0; column < BLEU_STATISTICS; column++) {
        expected[start + column] +=
          probabilities[row] * list.statistics[row * BLEU_STATISTICS + column];
      }
    }
    for (let column = 0; column < BLEU_STATISTICS; column++)
      totals[column] += expected[start + column];
  }

  private findProbabilities(list: CandidateList, weights: Float64Array): void {
    const { probabilities } = this;
    const best = probabilities[this.pool.score(list, weights, probabilities)];
    let sum = 0;
    for (let row = 0; row < list.count; row++) {
      const gap = probabilities[row] - best;
      sum += probabilities[row] = gap < NEGLIGIBLE ? 0 : Math.exp(gap);
    }
    for (let row = 0; row < list.count; row++) probabilities[row] /= sum;
  }

  private findSlopes(): void {
    const { slopes, totals } = this;
    const sentences = this.pool.lists.length;
    for (let order = 0; order < ORDER; order++) {
      slopes[MATCHES + order] = sentences / (ORDER * (totals[MATCHES + order] + 1));
      slopes[NGRAMS + order] = -sentences / (ORDER * (totals[NGRAMS + order] + 1));
    }
    // The brevity penalty sets in gradually, as a new text's length ratio is uncertain.
    const ratio = totals[REFERENCE_LENGTH] / Math.max(totals[LENGTH], 1);
    const shortness = 1 / (1 + Math.exp((1 - ratio) / RATIO_UNCERTAINTY));
    slopes[LENGTH] = (sentences * shortness * ratio) / Math.max(totals[LENGTH], 1);
  }
}

/** How much each feature varies among the candidates of one sentence. */
function featureSpreads({ lists, width }: CandidatePool): Float64Array {
  const variances = new Float64Array(width);
  for (const { count, features } of lists) {
    for (let column = 0; column < width; column++) {
      let [sum, squares] = [0, 0];
      for (let row = 0; row < count; row++) {
        const value = features[row * width + column] - features[column];
        sum += value;
        squares += value * value;
      }
      variances[column] += Math.max(0, squares / count - (sum / count) ** 2);
    }
  }
  return variances.map((variance) => Math.sqrt(variance / lists.length));
}
