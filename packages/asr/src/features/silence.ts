import type { Matrix } from '../math/matrix.js';

/** A frame with less log energy is below one step of 16-bit audio: digital silence. */
const LEAST_LOG_ENERGY = 5.5;

/** Noise evens out over this many frames, and speech does not. */
const BLOCK_FRAMES = 10;
/** How far apart blocks of steady noise may lie, in log energy and in the first three cepstra. */
const STEADY_RANGES = [1.2, 16, 16, 20];

export function isAudible({ columns, values }: Matrix, frame: number): boolean {
  return values[frame * columns] >= LEAST_LOG_ENERGY;
}

/**
 * Whether anything but silence and steady noise is there. Normalising would stretch such a
 * recording to the range of speech, and words would be heard in it.
 */
export function hasSpeech(cepstra: Matrix): boolean {
  const { rows, columns, values } = cepstra;
  return STEADY_RANGES.some((range, column) => {
    let [least, most, sum, count] = [Infinity, -Infinity, 0, 0];
    for (let frame = 0; frame < rows; frame++) {
      if (!isAudible(cepstra, frame)) continue;
      sum += values[frame * columns + column];
      if (++count < BLOCK_FRAMES) continue;
      least = Math.min(least, sum / count);
      most = Math.max(most, sum / count);
      sum = count = 0;
    }
    return most - least > range;
  });
}
