import { asMatrix, newMatrix, transpose, type Matrix } from '../math/matrix.js';
import { multiply, multiplyTransposed } from '../math/multiply.js';
import type { Mixtures } from '../model/gaussian-kernel.js';
import { SPECIAL_STATES } from '../model/phones.js';
import { RowTransform, type RowStatistics } from './row-transform.js';
import { scatterByState, withOnes, type Scatters } from './scatter.js';

const SWEEPS = 8;
const PRIOR_FRAMES = 200;
/** Pauses say more about the room than about the speaker. */
const PAUSE_WEIGHT = 0.1;

/**
 * Finds the affine transform that makes a speaker's features likeliest (fMLLR). Its target has one
 * Gaussian for each state (Stemmer et al. 2005), so frames need no scoring and are summed by state.
 */
export class SpeakerAdapter {
  private readonly prior: RowStatistics;

  constructor(private readonly target: Mixtures) {
    this.prior = this.statisticsOf(this.typicalSpeech());
  }

  /** @param states Each frame's tied state, or a negative number where it is unknown. */
  adapt(features: Matrix, states: Int32Array): Matrix {
    const { prior } = this;
    const frames = withOnes(features);
    const own = this.statisticsOf(scatterByState(frames, states));
    const sum = (part: 'quadratic' | 'linear'): Matrix => {
      const [{ values, columns }, other] = [own[part], prior[part].values];
      for (let at = 0; at < values.length; at++) values[at] += other[at];
      return asMatrix(values, columns);
    };
    const transform = new RowTransform(features.columns, frames.columns);
    transform.improve(
      { frames: own.frames + prior.frames, quadratic: sum('quadratic'), linear: sum('linear') },
      SWEEPS,
    );
    return multiply(frames, transpose(transform.matrix));
  }

  /** Frames that fit the target as they are. The less a speaker says, the nearer these hold the transform to the identity. */
  private typicalSpeech(): Scatters {
    const { dimensions, means, variances, weights } = this.target;
    const width = dimensions + 1;
    const centres = withOnes(asMatrix(means, dimensions)).values;
    const products = newMatrix(weights.length, width * width);
    const share = PRIOR_FRAMES / weights.length;
    for (let state = 0, at = 0; state < weights.length; state++) {
      for (let row = 0; row < width; row++) {
        for (let column = 0; column < width; column++) {
          const spread =
            row === column && row < dimensions ? variances[state * dimensions + row] : 0;
          products.values[at++] =
            share * (centres[state * width + row] * centres[state * width + column] + spread);
        }
      }
    }
    return { states: [...weights.keys()], products };
  }

  private statisticsOf({ states, products }: Scatters): RowStatistics {
    const { dimensions, means, variances } = this.target;
    const width = dimensions + 1;
    const precisions = newMatrix(states.length, dimensions);
    const pulls = newMatrix(states.length, dimensions);
    const sums = newMatrix(states.length, width);
    let frames = 0;
    states.forEach((state, row) => {
      const weight = state < SPECIAL_STATES ? PAUSE_WEIGHT : 1;
      for (let at = 0; at < dimensions; at++) {
        const precision = weight / variances[state * dimensions + at];
        precisions.values[row * dimensions + at] = precision;
        pulls.values[row * dimensions + at] = precision * means[state * dimensions + at];
      }
      // The last row of the products is that of the ones: the sums, and then the count.
      const end = (row + 1) * products.columns;
      sums.values.set(products.values.subarray(end - width, end), row * width);
      frames += weight * products.values[end - 1];
    });
    return {
      frames,
      quadratic: multiplyTransposed(precisions, products),
      linear: multiplyTransposed(pulls, sums),
    };
  }
}
