import type { Matrix } from '../math/matrix.js';
import { isAudible } from './silence.js';

/** The level and spread of one speaker's cepstra. */
export interface Moments {
  /** How many frames were loud enough to be speech. */
  loudFrames: number;
  mean: number[];
  variance: number[];
  /** The mean of the other frames. */
  quietMean: number[];
}

/**
 * Loud and quiet frames count in fixed shares, so that the moments say how a speaker sounds and
 * not how long the pauses were.
 */
const LOUD_SHARE = 0.6;
const THRESHOLD_ROUNDS = 6;

function audibleEnergies(utterances: readonly Matrix[]): Float32Array {
  const energies = new Float32Array(utterances.reduce((sum, { rows }) => sum + rows, 0));
  let count = 0;
  for (const cepstra of utterances) {
    for (let frame = 0; frame < cepstra.rows; frame++) {
      if (isAudible(cepstra, frame)) energies[count++] = cepstra.values[frame * cepstra.columns];
    }
  }
  return energies.subarray(0, count);
}

/** The log energy between loud and quiet frames, by two-means. */
export function loudnessThreshold(utterances: readonly Matrix[]): number {
  const energies = audibleEnergies(utterances);
  const total = energies.reduce((sum, energy) => sum + energy, 0);
  let threshold = total / energies.length;
  for (let round = 0; round < THRESHOLD_ROUNDS; round++) {
    let loudSum = 0;
    let loudCount = 0;
    for (let at = 0; at < energies.length; at++) {
      if (energies[at] < threshold) continue;
      loudSum += energies[at];
      loudCount++;
    }
    if (loudCount === 0 || loudCount === energies.length) break;
    threshold = (loudSum / loudCount + (total - loudSum) / (energies.length - loudCount)) / 2;
  }
  return threshold;
}

class Sums {
  count: number = 0;
  private readonly sums: Float64Array;
  private readonly squares: Float64Array;

  constructor(columns: number) {
    this.sums = new Float64Array(columns);
    this.squares = new Float64Array(columns);
  }

  add({ columns, values }: Matrix, frame: number): void {
    this.count++;
    for (let column = 0; column < columns; column++) {
      const value = values[frame * columns + column];
      this.sums[column] += value;
      this.squares[column] += value * value;
    }
  }

  get mean(): number[] {
    return Array.from(this.sums, (sum) => sum / Math.max(this.count, 1));
  }

  get meanSquare(): number[] {
    return Array.from(this.squares, (sum) => sum / Math.max(this.count, 1));
  }
}

export function measureMoments(utterances: readonly Matrix[], columns: number): Moments {
  const threshold = loudnessThreshold(utterances);
  const [loud, quiet] = [new Sums(columns), new Sums(columns)];
  for (const cepstra of utterances) {
    for (let frame = 0; frame < cepstra.rows; frame++) {
      if (!isAudible(cepstra, frame)) continue;
      (cepstra.values[frame * columns] < threshold ? quiet : loud).add(cepstra, frame);
    }
  }
  const share = quiet.count > 0 ? LOUD_SHARE : 1;
  const mix = (ofLoud: number[], ofQuiet: number[]): number[] =>
    ofLoud.map((value, column) => share * value + (1 - share) * ofQuiet[column]);
  const mean = mix(loud.mean, quiet.mean);
  const variance = mix(loud.meanSquare, quiet.meanSquare).map(
    (square, column) => square - mean[column] ** 2,
  );
  return { loudFrames: loud.count, mean, variance, quietMean: quiet.mean };
}
