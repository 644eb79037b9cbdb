import { concatenate } from '@noisy-channel/core';
import type { FrontEnd } from '@noisy-channel/schema/asr/v1/model';
import { createKernel, type Kernel } from '../math/kernel.js';
import { newMatrix, type Matrix } from '../math/matrix.js';

const LANES = 4;
/** How many frames' samples are copied into the kernel at a time. */
const BATCH_FRAMES = 64;

/** Kaldi's defaults, but with a Hamming window and no dither. */
export function defaultFrontEnd(sampleRate: number): FrontEnd {
  return {
    sampleRate,
    frameLength: Math.floor(sampleRate / 40),
    frameShift: Math.floor(sampleRate / 100),
    preemphasis: 0.97,
    melFilters: 23,
    lowFrequency: 20,
    cepstra: 13,
    lifter: 22,
  };
}

export function secondsPerFrame({ frameShift, sampleRate }: FrontEnd): number {
  return frameShift / sampleRate;
}

type Tables = 'window' | 'twiddles' | 'filters' | 'ranges' | 'cosines';
type Scratch = 'samples' | 'frames' | 'spare' | 'power' | 'logMel' | 'output';

function mel(hertz: number): number {
  return 1127 * Math.log(1 + hertz / 700);
}

function fillMelFilters(frontEnd: FrontEnd, filters: Float32Array, ranges: Float32Array): void {
  const { melFilters, lowFrequency, sampleRate } = frontEnd;
  const bins = filters.length / melFilters;
  const spacing = (mel(sampleRate / 2) - mel(lowFrequency)) / (melFilters + 1);
  for (let filter = 0; filter < melFilters; filter++) {
    const centre = mel(lowFrequency) + (filter + 1) * spacing;
    const row = filters.subarray(filter * bins, (filter + 1) * bins);
    for (let bin = 0; bin < bins; bin++) {
      row[bin] = Math.max(0, 1 - Math.abs(mel((bin * sampleRate) / (2 * bins)) - centre) / spacing);
    }
    const isUsed = (weight: number): boolean => weight > 0;
    ranges.set([Math.max(0, row.findIndex(isUsed)), row.findLastIndex(isUsed) + 1], 2 * filter);
  }
}

/** The orthonormal DCT-II, with each row scaled by its lifter. */
function fillCosines({ cepstra, melFilters, lifter }: FrontEnd, cosines: Float32Array): void {
  for (let row = 1; row < cepstra; row++) {
    const scale =
      Math.sqrt(2 / melFilters) * (1 + (lifter / 2) * Math.sin((Math.PI * row) / lifter));
    for (let filter = 0; filter < melFilters; filter++) {
      cosines[row * melFilters + filter] =
        scale * Math.cos((Math.PI * row * (filter + 0.5)) / melFilters);
    }
  }
}

/** Computes mel-frequency cepstra, with the log energy in place of the first. */
export class Mfcc {
  private readonly kernel: Kernel<Tables | Scratch>;
  private readonly fftSize: number;

  constructor(readonly frontEnd: FrontEnd) {
    const { frameLength, frameShift, melFilters, cepstra } = frontEnd;
    const size = (this.fftSize = 2 ** Math.ceil(Math.log2(frameLength)));
    this.kernel = createKernel({
      window: frameLength,
      twiddles: size,
      filters: (melFilters * size) / 2,
      ranges: 2 * melFilters,
      cosines: cepstra * melFilters,
      samples: BATCH_FRAMES * frameShift + frameLength,
      frames: LANES * size,
      spare: LANES * size,
      power: (LANES * size) / 2,
      logMel: LANES * melFilters,
      output: LANES * cepstra,
    });
    const { window, twiddles, filters, ranges, cosines } = this.kernel.arrays;
    window.set(
      window.map((_, at) => 0.54 - 0.46 * Math.cos((2 * Math.PI * at) / (frameLength - 1))),
    );
    for (let bin = 0; bin < size / 2; bin++) {
      const angle = (2 * Math.PI * bin) / size;
      twiddles.set([Math.cos(angle), Math.sin(angle)], 2 * bin);
    }
    fillMelFilters(frontEnd, filters, ranges);
    fillCosines(frontEnd, cosines);
  }

  /** One row for each whole frame of the samples, whose full scale is 1. */
  compute(samples: Float32Array): Matrix {
    const { frameLength, frameShift, cepstra } = this.frontEnd;
    const { arrays } = this.kernel;
    const rows = Math.max(0, Math.floor((samples.length - frameLength) / frameShift) + 1);
    const result = newMatrix(rows, cepstra);
    for (let frame = 0; frame < rows; frame += LANES) {
      const start = frame * frameShift;
      if (frame % BATCH_FRAMES === 0) {
        arrays.samples.set(samples.subarray(start, start + arrays.samples.length));
      }
      this.computeLanes((frame % BATCH_FRAMES) * frameShift);
      for (let lane = 0; lane < LANES && frame + lane < rows; lane++) {
        for (let column = 0; column < cepstra; column++) {
          result.values[(frame + lane) * cepstra + column] = arrays.output[column * LANES + lane];
        }
      }
    }
    return result;
  }

  private computeLanes(firstSample: number): void {
    const { frameLength, frameShift, preemphasis, melFilters, cepstra } = this.frontEnd;
    const { routines, arrays } = this.kernel;
    const { samples, window, frames, spare, twiddles, power, output } = arrays;
    frames.fill(0, LANES * frameLength);
    routines.windowFrames(
      samples.byteOffset + 4 * firstSample,
      frameShift,
      frameLength,
      preemphasis,
      window.byteOffset,
      frames.byteOffset,
      output.byteOffset,
    );
    routines.powerSpectrum(
      frames.byteOffset,
      spare.byteOffset,
      this.fftSize,
      twiddles.byteOffset,
      power.byteOffset,
    );
    routines.cepstra(
      power.byteOffset,
      this.fftSize / 2,
      arrays.filters.byteOffset,
      arrays.ranges.byteOffset,
      melFilters,
      arrays.logMel.byteOffset,
      arrays.cosines.byteOffset,
      cepstra,
      output.byteOffset,
    );
  }
}

/** Cepstra of samples that arrive in pieces. The result does not depend on where they are cut. */
export class MfccStream {
  private pending: Float32Array = new Float32Array(0);

  constructor(private readonly mfcc: Mfcc) {}

  /** The frames that these samples complete. */
  push(samples: Float32Array): Matrix {
    const whole =
      this.pending.length > 0 ? concatenate(Float32Array, [this.pending, samples]) : samples;
    const cepstra = this.mfcc.compute(whole);
    this.pending = whole.slice(cepstra.rows * this.mfcc.frontEnd.frameShift);
    return cepstra;
  }
}
