// Each lane holds one of four frames, so the code reads like the scalar algorithm.
import { addProduct, floatAddress, gather, log, setVector, splatAt, vectorAt } from './lanes';

/** The floor under every energy, as in Kaldi. */
const LEAST_ENERGY: f32 = f32.EPSILON;

/** Float files can hold anything. A sample beyond this, or that is no number, counts as 0. */
const LOUDEST: f32 = 65536;

function logEnergy(energy: v128): v128 {
  return log(f32x4.pmax(energy, f32x4.splat(LEAST_ENERGY)));
}

/**
 * Cuts out four frames, removes their offset, and applies pre-emphasis and the window. Their log
 * energy before the last two steps goes to `energy`.
 */
export function windowFrames(
  samples: usize,
  shift: i32,
  length: i32,
  preemphasis: f32,
  window: usize,
  frames: usize,
  energy: usize,
): void {
  let sum = f32x4.splat(0);
  for (let at = 0; at < length; at++) {
    const given = gather(floatAddress(samples, at), shift);
    const isSane = f32x4.le(f32x4.abs(given), f32x4.splat(LOUDEST));
    const sample = f32x4.mul(v128.and(given, isSane), f32x4.splat(32768));
    setVector(frames, at, sample);
    sum = f32x4.add(sum, sample);
  }
  const mean = f32x4.div(sum, f32x4.splat(<f32>length));
  const factor = f32x4.splat(-preemphasis);
  let squares = f32x4.splat(0);
  let previous = f32x4.sub(vectorAt(frames, 0), mean);
  for (let at = 0; at < length; at++) {
    const sample = f32x4.sub(vectorAt(frames, at), mean);
    squares = addProduct(squares, sample, sample);
    setVector(frames, at, f32x4.mul(addProduct(sample, previous, factor), splatAt(window, at)));
    previous = sample;
  }
  v128.store(energy, logEnergy(squares));
}

/** One radix-2 Stockham pass over `points` complex numbers, which needs no bit reversal. */
function fftPass(from: usize, to: usize, points: i32, run: i32, twiddles: usize): void {
  const runBytes = (<usize>run) << 5;
  const halfBytes = (<usize>points) << 4;
  for (let start = 0; start < points >> 1; start += run) {
    const cos = splatAt(twiddles, 4 * start);
    const sin = splatAt(twiddles, 4 * start + 1);
    for (const end = from + runBytes; from < end; from += 32, to += 32) {
      const aReal = v128.load(from);
      const aImaginary = v128.load(from, 16);
      const bReal = v128.load(from + halfBytes);
      const bImaginary = v128.load(from + halfBytes, 16);
      const real = f32x4.sub(aReal, bReal);
      const imaginary = f32x4.sub(aImaginary, bImaginary);
      v128.store(to, f32x4.add(aReal, bReal));
      v128.store(to, f32x4.add(aImaginary, bImaginary), 16);
      v128.store(to + runBytes, addProduct(f32x4.mul(real, cos), imaginary, sin));
      v128.store(to + runBytes, f32x4.sub(f32x4.mul(imaginary, cos), f32x4.mul(real, sin)), 16);
    }
    to += runBytes;
  }
}

/**
 * The power in the first `size / 2` bins of the DFT of `size` real samples, found from a complex
 * DFT of half the size. `twiddles` holds the cosine and sine of 2 pi k / size. Overwrites `frames`.
 */
export function powerSpectrum(
  frames: usize,
  spare: usize,
  size: i32,
  twiddles: usize,
  power: usize,
): void {
  const points = size >> 1;
  for (let run = 1; run < points; run <<= 1) {
    fftPass(frames, spare, points, run, twiddles);
    const result = spare;
    spare = frames;
    frames = result;
  }
  for (let bin = 0; bin < points; bin++) {
    const mirror = (points - bin) & (points - 1);
    const aReal = vectorAt(frames, 2 * bin);
    const aImaginary = vectorAt(frames, 2 * bin + 1);
    const bReal = vectorAt(frames, 2 * mirror);
    const bImaginary = vectorAt(frames, 2 * mirror + 1);
    const oddReal = f32x4.add(aImaginary, bImaginary);
    const oddImaginary = f32x4.sub(bReal, aReal);
    const cos = splatAt(twiddles, 2 * bin);
    const sin = splatAt(twiddles, 2 * bin + 1);
    const real = addProduct(addProduct(f32x4.add(aReal, bReal), oddReal, cos), oddImaginary, sin);
    const imaginary = f32x4.sub(
      addProduct(f32x4.sub(aImaginary, bImaginary), oddImaginary, cos),
      f32x4.mul(oddReal, sin),
    );
    const fourfold = addProduct(f32x4.mul(real, real), imaginary, imaginary);
    setVector(power, bin, f32x4.mul(fourfold, f32x4.splat(0.25)));
  }
}

function weightedSum(vectors: usize, weights: usize, start: i32, end: i32): v128 {
  let sum = f32x4.splat(0);
  for (let at = start; at < end; at++) {
    sum = addProduct(sum, vectorAt(vectors, at), splatAt(weights, at));
  }
  return sum;
}

/**
 * Applies the mel filters (rows of `bins` weights, each with the range in which it is not zero),
 * the log and the cosine transform. Writes every coefficient but the first.
 */
export function cepstra(
  power: usize,
  bins: i32,
  filters: usize,
  ranges: usize,
  filterCount: i32,
  logMel: usize,
  cosines: usize,
  count: i32,
  output: usize,
): void {
  for (let filter = 0; filter < filterCount; filter++) {
    const start = <i32>load<f32>(floatAddress(ranges, 2 * filter));
    const end = <i32>load<f32>(floatAddress(ranges, 2 * filter + 1));
    const energy = weightedSum(power, floatAddress(filters, filter * bins), start, end);
    setVector(logMel, filter, logEnergy(energy));
  }
  for (let index = 1; index < count; index++) {
    const row = floatAddress(cosines, index * filterCount);
    setVector(output, index, weightedSum(logMel, row, 0, filterCount));
  }
}
