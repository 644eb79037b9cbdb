import { SPECIAL_STATES, STATES_PER_PHONE } from './phones.js';

/** How many frames each tied state lasts, beyond what a geometric distribution can say. */
export interface StateDurations {
  means: Float32Array;
  variances: Float32Array;
  /** Multiplies the log probabilities. */
  weight: number;
}

/** Each state counts as having been seen a few more times, for a typical and widely varying time. */
const PRIOR = { visits: 3, mean: 3, meanSquare: 18 };

/** The variance of the log of a typical phone's duration. */
const USUAL_SPREAD = 0.1;

/** From how often each state was entered, and the sums of its durations and of their squares. Its weight is 0. */
export function fitDurations(
  visits: Float64Array,
  sums: Float64Array,
  squares: Float64Array,
): StateDurations {
  const average = (totals: Float64Array, prior: number): Float32Array =>
    Float32Array.from(
      totals,
      (total, state) => (total + PRIOR.visits * prior) / (visits[state] + PRIOR.visits),
    );
  const means = average(sums, PRIOR.mean);
  const variances = average(squares, PRIOR.meanSquare).map(
    (square, state) => square - means[state] ** 2,
  );
  return { means, variances, weight: 0 };
}

/**
 * Scores how long phones last. A phone's duration is the sum of its states', and is taken to be
 * log-normal with their summed means and variances. A pause may last any time.
 */
export class PhoneDurations {
  /** For each phone: the mean of the log, its precision and the constant term. */
  private readonly terms: Float32Array;

  /** @param states Three tied states for each phone. */
  constructor({ means, variances, weight }: StateDurations, states: Int32Array) {
    this.terms = new Float32Array(states.length);
    for (let at = 0; at < states.length; at += STATES_PER_PHONE) {
      if (states[at] < SPECIAL_STATES) continue;
      const sum = (values: Float32Array): number =>
        values[states[at]] + values[states[at + 1]] + values[states[at + 2]];
      const spread = Math.log1p(sum(variances) / sum(means) ** 2);
      this.terms[at] = Math.log(sum(means)) - spread / 2;
      this.terms[at + 1] = weight / (2 * spread);
      this.terms[at + 2] = weight * (1 - 0.5 * Math.log(spread / USUAL_SPREAD));
    }
  }

  /** Near 0 for a usual duration, so that it does not favour paths of fewer phones. */
  score(phone: number, frames: number): number {
    const { terms } = this;
    const distance = Math.log(frames) - terms[3 * phone];
    return terms[3 * phone + 2] - terms[3 * phone + 1] * distance * distance;
  }
}
