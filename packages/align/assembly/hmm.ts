import {
  addProduct,
  addTo,
  at,
  multiplyLikelihood,
  put,
  sumLanes,
  takeLogLikelihood,
} from './floats';
import { countMoves, FAR_BACK, FAR_ON, JUMPS, NEAR, REACH, setMoves } from './moves';

// Position 0 is the start, 1 to `words` are the given words, and the one after them is the end,
// which a last step must reach. NULL keeps the position, so one mass serves a word and its NULL.
// Every row has REACH + 1 zeros on either side, so a shifted load needs no bounds.

const PADDING: i32 = 4 * (REACH + 1);

let words = 0;
let width: i32 = 0;
let stride: i32 = 0;
/** By jump and origin: its probability, and its expected count divided by that. */
let moves: i32 = 0;
let moveCounts: i32 = 0;
/** By step and position. */
let emissions: i32 = 0;
let arrivals: i32 = 0;
let masses: i32 = 0;
/** Single rows. */
let future: i32 = 0;
let emittedFuture: i32 = 0;
let farBack: i32 = 0;
let farOn: i32 = 0;
/** By step. */
let scales: i32 = 0;

function rowBytes(givenWords: i32): i32 {
  return 4 * ((givenWords + 5) & ~3);
}

export function hmmScratchBytes(givenWords: i32, steps: i32): i32 {
  const rows = 2 * JUMPS + 3 * (steps + 2) + 6;
  return rows * (rowBytes(givenWords) + PADDING) + 4 * (steps + 1);
}

function layOut(scratch: i32, givenWords: i32, steps: i32): void {
  memory.fill(scratch, 0, hmmScratchBytes(givenWords, steps));
  words = givenWords;
  width = rowBytes(words);
  stride = width + PADDING;
  moves = scratch + PADDING;
  moveCounts = moves + JUMPS * stride;
  emissions = moveCounts + JUMPS * stride;
  arrivals = emissions + (steps + 2) * stride;
  masses = arrivals + (steps + 2) * stride;
  future = masses + (steps + 2) * stride;
  emittedFuture = future + stride;
  farBack = emittedFuture + stride;
  farOn = farBack + stride;
  scales = farOn + stride;
}

/**
 * One direction's E-step for one pair. Cells and NULL odds become posteriors.
 * The contexts, relations, weights and counts are those of moves.ts.
 * @returns The log likelihood.
 */
export function forwardBackward(
  cells: i32,
  givenWords: i32,
  steps: i32,
  wordStride: i32,
  stepStride: i32,
  nulls: i32,
  contexts: i32,
  relations: i32,
  weights: i32,
  counts: i32,
  scratch: i32,
): f64 {
  layOut(scratch, givenWords, steps);
  setMoves(moves, stride, words, contexts, relations, weights);
  for (let step = 0; step < steps; step++) {
    copy(cells + step * stepStride, wordStride, emissions + step * stride + 4, 4);
  }
  put(emissions + steps * stride, words + 1, 1);

  put(masses, 0, 1);
  for (let step = 0; step <= steps; step++) advance(step, step < steps ? at(nulls, step) : 0);
  put(future, words + 1, 1);
  retreat(steps, 0);
  for (let step = steps - 1; step >= 0; step--) {
    put(nulls, step, retreat(step, at(nulls, step)));
    copy(arrivals + step * stride + 4, 4, cells + step * stepStride, wordStride);
  }

  countMoves(moveCounts, counts);
  return takeLogLikelihood();
}

function copy(from: i32, fromStride: i32, to: i32, toStride: i32): void {
  for (let left = words; left > 0; left--, from += fromStride, to += toStride) {
    store<f32>(to, load<f32>(from));
  }
}

/** What arrives at four positions by a jump of `jump - REACH`. */
function arriving(mass: i32, move: i32, rows: i32, jump: i32): v128 {
  const shift = 4 * (REACH - jump);
  return f32x4.mul(v128.load(mass + shift), v128.load(move + jump * rows + shift));
}

function advance(step: i32, nullOdds: f32): void {
  const rows = stride;
  const mass = masses + step * rows;
  const arrival = arrivals + step * rows;
  const emission = emissions + step * rows;
  spreadFar(mass, arrival);
  let totals = f32x4.splat(0);
  for (let lane: i32 = 0; lane < width; lane += 16) {
    let sum = v128.load(arrival + lane);
    for (let jump = 0; jump < NEAR; jump += 5) {
      const from = mass + lane + 4 * -jump;
      const move = moves + lane + jump * (rows - 4);
      const first = f32x4.add(arriving(from, move, rows, 0), arriving(from, move, rows, 1));
      const second = f32x4.add(arriving(from, move, rows, 2), arriving(from, move, rows, 3));
      sum = f32x4.add(sum, f32x4.add(f32x4.add(first, second), arriving(from, move, rows, 4)));
    }
    v128.store(arrival + lane, sum);
    const stayed = f32x4.mul(v128.load(mass + lane), f32x4.splat(nullOdds));
    const next = addProduct(stayed, sum, v128.load(emission + lane));
    v128.store(mass + rows + lane, next);
    totals = f32x4.add(totals, next);
  }
  const total = sumLanes(totals);
  multiplyLikelihood(total);
  put(scales, step, 1 / total);
  const scale = f32x4.splat(1 / total);
  for (let next = mass + rows, end = next + width; next < end; next += 16) {
    v128.store(next, f32x4.mul(v128.load(next), scale));
  }
}

/** Long jumps reach all their places alike, so running sums do them in linear time. */
function spreadFar(mass: i32, arrival: i32): void {
  const movesOn = moves + FAR_ON * stride;
  const movesBack = moves + FAR_BACK * stride;
  let on: f32 = 0;
  let back: f32 = 0;
  for (let low = 0, high = words + 1; high > REACH; low++, high--) {
    on += at(mass, low) * at(movesOn, low);
    back += at(mass, high) * at(movesBack, high);
    addTo(arrival + 4 * (low + REACH + 1), on);
    addTo(arrival + 4 * (high - REACH - 1), back);
  }
}

function gatherFar(): void {
  let on: f32 = 0;
  let back: f32 = 0;
  for (let low = 0, high = words + 1; high > REACH; low++, high--) {
    on += at(emittedFuture, high);
    back += at(emittedFuture, low);
    put(farOn, high - REACH - 1, on);
    put(farBack, low + REACH + 1, back);
  }
}

/** Counts one jump from four origins, and gives what it adds to their future. */
function leaving(move: i32, toCount: i32, mass: v128, destination: i32): v128 {
  const ahead = v128.load(destination);
  v128.store(move + toCount, addProduct(v128.load(move + toCount), mass, ahead));
  return f32x4.mul(v128.load(move), ahead);
}

/** Turns the step's arrivals into posteriors, and returns NULL's. */
function retreat(step: i32, nullOdds: f32): f32 {
  const rows = stride;
  const toCount = moveCounts - moves;
  const scale = at(scales, step);
  for (let lane: i32 = 0, row = step * rows; lane < width; lane += 16, row += 16) {
    const scaled = f32x4.mul(v128.load(future + lane), f32x4.splat(scale));
    const emitted = f32x4.mul(scaled, v128.load(emissions + row));
    v128.store(emittedFuture + lane, emitted);
    v128.store(arrivals + row, f32x4.mul(v128.load(arrivals + row), emitted));
  }
  gatherFar();
  let unlinked = f32x4.splat(0);
  for (let lane: i32 = 0; lane < width; lane += 16) {
    const mass = v128.load(masses + step * rows + lane);
    let sum = f32x4.mul(v128.load(future + lane), f32x4.splat(nullOdds * scale));
    unlinked = addProduct(unlinked, sum, mass);
    let move = moves + lane;
    let to = emittedFuture + lane - 4 * REACH;
    for (let jump = 0; jump < NEAR; jump += 3, move += 3 * rows, to += 12) {
      const first = leaving(move, toCount, mass, to);
      const second = leaving(move + rows, toCount, mass, to + 4);
      const third = leaving(move + 2 * rows, toCount, mass, to + 8);
      sum = f32x4.add(sum, f32x4.add(f32x4.add(first, second), third));
    }
    sum = f32x4.add(sum, leaving(move, toCount, mass, farBack + lane));
    v128.store(future + lane, f32x4.add(sum, leaving(move + rows, toCount, mass, farOn + lane)));
  }
  return sumLanes(unlinked);
}
