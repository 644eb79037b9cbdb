import { concatenate, NoisyError } from '@noisy-channel/core';
import { createKernel, type Kernel } from '../math/kernel.js';

export const MIN_SAMPLE_RATE = 4000;
export const MAX_SAMPLE_RATE = 768_000;

/** On each side of the filter. With a Blackman window, the band is flat to 88% of its width. */
const ZERO_CROSSINGS = 32;
/** The filter's cut-off, as a share of the lower rate's Nyquist frequency. */
const CUTOFF = 0.96;
/** Rates with no large common divisor round each sample's time to one of this many phases. */
const MAX_PHASES = 1024;
const BATCH_SAMPLES = 2 ** 14;

interface Filter extends Kernel<'input' | 'filters' | 'output'> {
  taps: number;
  phases: number;
}

export function checkSampleRate(sampleRate: number, name: string): void {
  if (
    Number.isInteger(sampleRate) &&
    sampleRate >= MIN_SAMPLE_RATE &&
    sampleRate <= MAX_SAMPLE_RATE
  )
    return;
  throw new NoisyError(
    'bad-input',
    `${name} has a sample rate of ${sampleRate}; it must be a whole number from ${MIN_SAMPLE_RATE} to ${MAX_SAMPLE_RATE}.`,
  );
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

function windowedSinc(crossings: number): number {
  if (Math.abs(crossings) >= ZERO_CROSSINGS) return 0;
  const angle = Math.PI * crossings;
  const turn = angle / ZERO_CROSSINGS;
  const window = 0.42 + 0.5 * Math.cos(turn) + 0.08 * Math.cos(2 * turn);
  return angle === 0 ? 1 : (window * Math.sin(angle)) / angle;
}

function designFilter(from: number, to: number): Filter {
  const band = CUTOFF * Math.min(1, to / from);
  const taps = 8 * Math.ceil(ZERO_CROSSINGS / band / 4);
  const phases = Math.min(to / greatestCommonDivisor(from, to), MAX_PHASES);
  const kernel = createKernel({
    input: BATCH_SAMPLES + taps,
    filters: phases * taps,
    output: Math.ceil(((BATCH_SAMPLES + 1) * to) / from) + 1,
  });
  for (let phase = 0; phase < phases; phase++) {
    for (let tap = 0; tap < taps; tap++) {
      const offset = tap + 1 - taps / 2 - phase / phases;
      kernel.arrays.filters[phase * taps + tap] = band * windowedSinc(band * offset);
    }
  }
  return { ...kernel, taps, phases };
}

/** A corpus has few rates and many files, and a filter takes longer to design than to apply. */
const filters = new Map<string, Filter>();
const MAX_FILTERS = 8;

function filterFor(from: number, to: number): Filter {
  const key = `${from} ${to}`;
  const filter = filters.get(key) ?? designFilter(from, to);
  if (filters.size > MAX_FILTERS) filters.clear();
  filters.set(key, filter);
  return filter;
}

/** Changes a stream's sample rate. The result does not depend on how the stream is cut up. */
export class Resampler {
  private readonly filter: Filter | undefined;
  /** The input from the first tap of the next output on. */
  private pending: Float32Array;
  /** How far the next output lies past an input sample, in units of 1 / `to`. */
  private remainder: number = 0;

  constructor(
    readonly from: number,
    private readonly to: number,
  ) {
    this.filter = from === to ? undefined : filterFor(from, to);
    this.pending = new Float32Array(this.filter ? this.filter.taps / 2 - 1 : 0);
  }

  push(samples: Float32Array): Float32Array {
    if (!this.filter) return samples;
    const pieces: Float32Array[] = [];
    for (let at = 0; at < samples.length; at += BATCH_SAMPLES) {
      pieces.push(this.convert(this.filter, samples.subarray(at, at + BATCH_SAMPLES)));
    }
    return concatenate(Float32Array, pieces);
  }

  /** The samples that were waiting for later input. */
  finish(): Float32Array {
    return this.push(new Float32Array((this.filter?.taps ?? 0) / 2));
  }

  private convert({ routines, arrays, taps, phases }: Filter, samples: Float32Array): Float32Array {
    const { from, to, remainder, pending } = this;
    const { input, filters, output } = arrays;
    input.set(pending);
    input.set(samples, pending.length);
    const length = pending.length + samples.length;
    const count = Math.max(0, Math.ceil(((length - taps + 1) * to - remainder) / from));
    routines.resample(
      input.byteOffset,
      filters.byteOffset,
      taps,
      phases,
      from,
      to,
      remainder,
      count,
      output.byteOffset,
    );
    const position = remainder + count * from;
    this.pending = input.slice(Math.floor(position / to), length);
    this.remainder = position % to;
    return output.slice(0, count);
  }
}
