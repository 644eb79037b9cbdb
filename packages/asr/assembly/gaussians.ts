// Each lane holds one of four neighbouring frames. A state that is in the beam for one is mostly
// there for the next, and so its parameters are read once for all four.
//
// A Gaussian is a vector with its log constant, then for each four dimensions a vector of scales
// and one of shifts: its log density is the constant less the sum of (x * scale + shift)^2.
import { addProduct, exp, floatAddress, gather, log, setVector, vectorAt } from './lanes';

/** A smaller share of a frame is not worth counting. */
const LEAST_POSTERIOR: f32 = 1e-5;

/** Turns four rows into one vector for each dimension. */
export function interleaveFrames(rows: usize, dimensions: i32, block: usize): void {
  for (let at = 0; at < dimensions; at++) {
    setVector(block, at, gather(floatAddress(rows, at), dimensions));
  }
}

/** Writes each Gaussian's weighted log density to `components`, and the mixture's to `total`. */
export function scoreMixture(
  gaussian: usize,
  count: i32,
  block: usize,
  quads: i32,
  components: usize,
  total: usize,
): void {
  const blockEnd = block + ((<usize>quads) << 6);
  let best = f32x4.splat(-f32.MAX_VALUE);
  for (let index = 0; index < count; index++) {
    const constant = v128.load32_splat(gaussian);
    gaussian += 16;
    let even = f32x4.splat(0);
    let odd = even;
    for (let x = block; x < blockEnd; x += 64, gaussian += 32) {
      const first = addProduct(
        v128.load32_splat(gaussian, 16),
        v128.load(x),
        v128.load32_splat(gaussian),
      );
      const second = addProduct(
        v128.load32_splat(gaussian, 20),
        v128.load(x, 16),
        v128.load32_splat(gaussian, 4),
      );
      const third = addProduct(
        v128.load32_splat(gaussian, 24),
        v128.load(x, 32),
        v128.load32_splat(gaussian, 8),
      );
      const fourth = addProduct(
        v128.load32_splat(gaussian, 28),
        v128.load(x, 48),
        v128.load32_splat(gaussian, 12),
      );
      even = f32x4.add(even, addProduct(f32x4.mul(first, first), second, second));
      odd = f32x4.add(odd, addProduct(f32x4.mul(third, third), fourth, fourth));
    }
    const score = f32x4.sub(constant, f32x4.add(even, odd));
    setVector(components, index, score);
    best = f32x4.pmax(best, score);
  }
  if (count === 1) {
    v128.store(total, best);
    return;
  }
  let sum = f32x4.splat(0);
  for (let index = 0; index < count; index++) {
    sum = f32x4.add(sum, exp(f32x4.sub(vectorAt(components, index), best)));
  }
  v128.store(total, f32x4.add(best, log(sum)));
}

/** Statistics are a vector with the count, then for each four dimensions the sums and squares. */
function addFrame(statistics: usize, row: usize, quads: i32, weight: f32): void {
  store<f32>(statistics, load<f32>(statistics) + weight);
  const weights = f32x4.splat(weight);
  for (let quad = 0; quad < quads; quad++, statistics += 32) {
    const x = vectorAt(row, quad);
    const weighted = f32x4.mul(x, weights);
    v128.store(statistics, f32x4.add(v128.load(statistics, 16), weighted), 16);
    v128.store(statistics, addProduct(v128.load(statistics, 32), weighted, x), 32);
  }
}

/**
 * Shares four frames' `weights` among the Gaussians that `scoreMixture` has just scored: by their
 * posteriors or, if `hard`, all to the first of the best.
 */
export function accumulateMixture(
  statistics: usize,
  count: i32,
  rows: usize,
  dimensions: i32,
  components: usize,
  total: usize,
  weights: usize,
  hard: bool,
): void {
  const quads = (dimensions + 3) >> 2;
  let best = vectorAt(components, 0);
  for (let index = 1; index < count; index++) best = f32x4.pmax(best, vectorAt(components, index));
  let unspent = v128.load(weights);
  for (let index = 0; index < count; index++, statistics += 16 + ((<usize>quads) << 5)) {
    const score = vectorAt(components, index);
    let shares: v128;
    if (hard) {
      shares = v128.and(unspent, f32x4.eq(score, best));
      unspent = f32x4.sub(unspent, shares);
    } else {
      shares = f32x4.mul(unspent, exp(f32x4.sub(score, v128.load(total))));
    }
    setVector(components, index, shares);
    let lanes = i32x4.bitmask(f32x4.gt(shares, f32x4.splat(LEAST_POSTERIOR)));
    for (; lanes !== 0; lanes &= lanes - 1) {
      const lane = ctz(lanes);
      const share = load<f32>(floatAddress(components, 4 * index + lane));
      addFrame(statistics, floatAddress(rows, lane * dimensions), quads, share);
    }
  }
}
