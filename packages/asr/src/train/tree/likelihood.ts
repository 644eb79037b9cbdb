const LEAST_VARIANCE = 1e-4;

/**
 * The log likelihood of some frames under their own diagonal Gaussian, less a constant for each
 * frame, from their count, sums and sums of squares.
 */
export function ownLikelihood(statistics: Float64Array): number {
  const frames = statistics[0];
  if (frames <= 0) return 0;
  const dimensions = (statistics.length - 1) / 2;
  const share = 1 / frames;
  let volume = 1;
  for (let dimension = 1; dimension <= dimensions; dimension++) {
    const mean = statistics[dimension] * share;
    volume *= Math.max(statistics[dimensions + dimension] * share - mean * mean, LEAST_VARIANCE);
  }
  return -0.5 * frames * Math.log(volume);
}
