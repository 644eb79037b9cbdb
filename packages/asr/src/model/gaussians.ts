import { arrayOf, makePart, messageOf, type ModelPart } from '@noisy-channel/schema';
import { GaussiansInfo } from '@noisy-channel/schema/asr/v1/model';
import type { Accumulator, Emissions, Scorer } from './emissions.js';
import { fitMixtures } from './fit-mixtures.js';
import { GaussianAccumulator, GaussianScorer, type Mixtures } from './gaussian-kernel.js';

/** A mixture of diagonal Gaussians for each state. */
export class Gaussians implements Emissions {
  constructor(readonly mixtures: Mixtures) {}

  /** One standard Gaussian for each state: the flat start. */
  static flat(states: number, dimensions: number): Gaussians {
    return new Gaussians({
      dimensions,
      offsets: new Int32Array(states + 1).map((_, state) => state),
      weights: new Float32Array(states).fill(1),
      means: new Float32Array(states * dimensions),
      variances: new Float32Array(states * dimensions).fill(1),
    });
  }

  static fromPart(part: ModelPart): Gaussians {
    return new Gaussians({
      dimensions: messageOf(part, GaussiansInfo).dimensions,
      offsets: arrayOf(part, 'offsets', Int32Array),
      weights: arrayOf(part, 'weights', Float32Array),
      means: arrayOf(part, 'means', Float32Array),
      variances: arrayOf(part, 'variances', Float32Array),
    });
  }

  toPart(): ModelPart {
    const { dimensions, ...arrays } = this.mixtures;
    return makePart(GaussiansInfo, { dimensions }, arrays);
  }

  scorer(): Scorer {
    return new GaussianScorer(this.mixtures);
  }

  accumulator(hard: boolean): Accumulator {
    return new GaussianAccumulator(this.mixtures, hard);
  }

  reestimate(statistics: Float64Array, components: number): Gaussians {
    return new Gaussians(
      fitMixtures(this.mixtures.offsets, this.mixtures.dimensions, statistics, components),
    );
  }
}
