import type { Mixtures } from '../../model/gaussian-kernel.js';

/** No variance falls below this share of what it was. */
const LEAST_VARIANCE_SHARE = 0.5;
const INERTIA = { frames: 50, perUnwantedFrame: 2 };

/**
 * Moves each Gaussian towards the frames that it should explain better, and away from those that it
 * explains too well, while its old self counts as enough frames to keep the step safe (Povey 2003).
 */
export function extendedBaumWelch(
  mixtures: Mixtures,
  wanted: Float64Array,
  unwanted: Float64Array,
): Mixtures {
  const { dimensions, weights } = mixtures;
  const [means, variances] = [mixtures.means.slice(), mixtures.variances.slice()];
  const width = 1 + 2 * dimensions;
  for (let gaussian = 0; gaussian < weights.length; gaussian++) {
    const net = (at: number): number =>
      wanted[gaussian * width + at] - unwanted[gaussian * width + at];
    const inertia = INERTIA.perUnwantedFrame * unwanted[gaussian * width] + INERTIA.frames;
    const frames = net(0) + inertia;
    for (let dimension = 0, at = gaussian * dimensions; dimension < dimensions; dimension++, at++) {
      const [mean, variance] = [means[at], variances[at]];
      const moved = (net(1 + dimension) + inertia * mean) / frames;
      const square = (net(1 + dimensions + dimension) + inertia * (variance + mean ** 2)) / frames;
      means[at] = moved;
      variances[at] = Math.max(square - moved ** 2, LEAST_VARIANCE_SHARE * variance);
    }
  }
  return { ...mixtures, means, variances };
}
