import { NoisyError } from '@noisy-channel/core';
import { arrayOf, makePart, messageOf, type ModelPart } from '@noisy-channel/schema';
import { FeatureInfo, type FrontEnd } from '@noisy-channel/schema/asr/v1/model';
import { asMatrix, newMatrix, type Matrix } from '../math/matrix.js';
import { multiply } from '../math/multiply.js';
import { addDerivatives, contextWindows, WINDOW_FRAMES } from './context.js';
import type { Moments } from './moments.js';
import { isAudible } from './silence.js';

/** The typical speaker counts as this many loud frames: a word or two say little about a voice. */
const PRIOR_FRAMES_FOR_MEAN = 30;
const PRIOR_FRAMES_FOR_VARIANCE = 100;
const LEAST_VARIANCE = 1e-2;

/** What the training speakers had in common. */
interface Typical {
  mean: Float32Array;
  variance: Float32Array;
  /** A normalised frame of background noise. */
  quiet: Float32Array;
}

/** The way from a speaker's cepstra to the features that a model scores. */
export class FeaturePipeline {
  private constructor(
    readonly frontEnd: FrontEnd,
    readonly byUtterance: boolean,
    private readonly typical: Typical,
    /** As FeatureInfo describes it. */
    private readonly projection?: Float32Array,
  ) {}

  static learn(
    frontEnd: FrontEnd,
    byUtterance: boolean,
    speakers: readonly Moments[],
  ): FeaturePipeline {
    const frames = speakers.reduce((sum, { loudFrames }) => sum + loudFrames, 0);
    const average = (of: (speaker: Moments, column: number) => number): Float32Array =>
      new Float32Array(frontEnd.cepstra).map((_, column) =>
        speakers.reduce(
          (sum, speaker) => sum + (speaker.loudFrames / frames) * of(speaker, column),
          0,
        ),
      );
    const variance = average((speaker, column) =>
      Math.max(speaker.variance[column], LEAST_VARIANCE),
    );
    return new FeaturePipeline(frontEnd, byUtterance, {
      mean: average(({ mean }, column) => mean[column]),
      variance,
      quiet: average(
        ({ quietMean, mean }, column) =>
          (quietMean[column] - mean[column]) / Math.sqrt(variance[column]),
      ),
    });
  }

  static fromPart(part: ModelPart): FeaturePipeline {
    const { frontEnd, byUtterance } = messageOf(part, FeatureInfo);
    if (!frontEnd) throw new NoisyError('bad-model', 'the model has no front end. Train it again.');
    return new FeaturePipeline(
      frontEnd,
      byUtterance,
      {
        mean: arrayOf(part, 'mean', Float32Array),
        variance: arrayOf(part, 'variance', Float32Array),
        quiet: arrayOf(part, 'quiet', Float32Array),
      },
      'projection' in part.arrays ? arrayOf(part, 'projection', Float32Array) : undefined,
    );
  }

  toPart(): ModelPart {
    const { frontEnd, byUtterance, typical, projection } = this;
    return makePart(
      FeatureInfo,
      { frontEnd, byUtterance },
      { ...typical, ...(projection && { projection }) },
    );
  }

  withProjection({ values }: Matrix): FeaturePipeline {
    return new FeaturePipeline(this.frontEnd, this.byUtterance, this.typical, values);
  }

  /** How many cepstra a frame's features are made from. */
  get windowLength(): number {
    return WINDOW_FRAMES * this.frontEnd.cepstra;
  }

  get dimensions(): number {
    return 3 * this.frontEnd.cepstra;
  }

  features(cepstra: Matrix, speaker: Moments): Matrix {
    const normalized = this.normalize(cepstra, speaker);
    if (!this.projection) return addDerivatives(normalized);
    return multiply(contextWindows(normalized), asMatrix(this.projection, this.dimensions));
  }

  normalize(cepstra: Matrix, speaker: Moments): Matrix {
    const { rows, columns, values } = cepstra;
    const { typical } = this;
    const blend = (own: number, prior: number, priorFrames: number): number =>
      own + ((prior - own) * priorFrames) / (priorFrames + speaker.loudFrames);
    // The mean of the energy is the recording's gain, of which other speakers say nothing.
    const mean = typical.mean.map((prior, column) =>
      column === 0 ? speaker.mean[0] : blend(speaker.mean[column], prior, PRIOR_FRAMES_FOR_MEAN),
    );
    const scale = typical.variance.map(
      (prior, column) => blend(speaker.variance[column], prior, PRIOR_FRAMES_FOR_VARIANCE) ** -0.5,
    );
    const normalized = newMatrix(rows, columns);
    for (let frame = 0; frame < rows; frame++) {
      const audible = isAudible(cepstra, frame);
      for (let column = 0, at = frame * columns; column < columns; column++, at++) {
        normalized.values[at] = audible
          ? (values[at] - mean[column]) * scale[column]
          : typical.quiet[column];
      }
    }
    return normalized;
  }
}
