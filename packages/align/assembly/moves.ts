import { addTo, at } from './floats';

// The HMM's transitions for one sentence. A near jump's weight is a product: of the context that it
// leaves, the context that it reaches and, given a tree, the relation between the two words.

/** Jumps up to this far have their own weight; longer ones share one for each way. */
export const REACH = 7;
export const NEAR = 2 * REACH + 1;
export const FAR_BACK = NEAR;
export const FAR_ON = NEAR + 1;
export const JUMPS = NEAR + 2;

/**
 * A context has two rows of weights, for leaving it and for reaching it. Each has two of counts:
 * how often a jump was taken, and how often it was expected.
 */
const ROW = 4 * JUMPS;

let moves = 0;
let stride = 0;
let words = 0;
let contexts = 0;
let relations = 0;

/**
 * Fills a zeroed matrix with the probability of each jump (a row) from each position.
 * @param wordContexts For each word. The sentence's bounds have context 0.
 * @param wordRelations For each word and near jump, a further context; or 0, without a tree.
 */
export function setMoves(
  matrix: i32,
  rowStride: i32,
  wordCount: i32,
  wordContexts: i32,
  wordRelations: i32,
  weights: i32,
): void {
  moves = matrix;
  stride = rowStride;
  words = wordCount;
  contexts = wordContexts;
  relations = wordRelations;
  for (let origin = 0; origin <= words; origin++) setMovesFrom(origin, weights);
}

/** @param flows Like the moves: each one's expected count, divided by its probability. */
export function countMoves(flows: i32, counts: i32): void {
  for (let origin = 0; origin <= words; origin++) countMovesFrom(origin, flows - moves, counts);
}

function isWord(position: i32): bool {
  return <u32>(position - 1) < <u32>words;
}

/** The offset of the weights for leaving a position. */
function leavingRow(position: i32): i32 {
  return isWord(position) ? 2 * ROW * load<i32>(contexts + 4 * (position - 1)) : 0;
}

function reachingRow(origin: i32, jump: i32): i32 {
  return leavingRow(origin + jump - REACH) + ROW;
}

function isRelated(origin: i32, jump: i32): bool {
  return relations !== 0 && origin > 0 && isWord(origin + jump - REACH);
}

function relationRow(origin: i32, jump: i32): i32 {
  return 2 * ROW * load<i32>(relations + 4 * (NEAR * (origin - 1) + jump)) + ROW;
}

function firstNear(origin: i32): i32 {
  return max(0, REACH + 1 - origin);
}

function endOfNear(origin: i32): i32 {
  return min(NEAR, REACH + words + 2 - origin);
}

/** Among how many positions a far jump's probability is shared. */
function farPlaces(origin: i32, jump: i32): i32 {
  return jump === FAR_BACK ? origin - REACH - 1 : words + 1 - origin - REACH;
}

function setMovesFrom(origin: i32, weights: i32): void {
  const from = weights + leavingRow(origin);
  const rows = stride;
  const column = moves + 4 * origin;
  let total: f32 = 0;
  for (let jump = firstNear(origin), end = endOfNear(origin); jump < end; jump++) {
    let weight = at(from, jump) * at(weights + reachingRow(origin, jump), jump);
    if (isRelated(origin, jump)) weight *= at(weights + relationRow(origin, jump), jump);
    store<f32>(column + jump * rows, weight);
    total += weight;
  }
  for (let jump = FAR_BACK; jump <= FAR_ON; jump++) {
    const places = farPlaces(origin, jump);
    if (places <= 0) continue;
    store<f32>(column + jump * rows, at(from, jump) / <f32>places);
    total += at(from, jump);
  }
  const scale: f32 = 1 / total;
  for (let move = column; move < column + JUMPS * rows; move += rows) {
    store<f32>(move, scale * load<f32>(move));
  }
}

function countMovesFrom(origin: i32, toFlow: i32, counts: i32): void {
  const rows = stride;
  const column = moves + 4 * origin;
  let departures: f32 = 0;
  for (let move = column; move < column + JUMPS * rows; move += rows) {
    departures += load<f32>(move) * load<f32>(move + toFlow);
  }
  const from = counts + 2 * leavingRow(origin);
  for (let jump = firstNear(origin), end = endOfNear(origin); jump < end; jump++) {
    const move = column + jump * rows;
    const taken = load<f32>(move) * load<f32>(move + toFlow);
    const expected = load<f32>(move) * departures;
    tally(from, jump, taken, expected);
    tally(counts + 2 * reachingRow(origin, jump), jump, taken, expected);
    if (isRelated(origin, jump))
      tally(counts + 2 * relationRow(origin, jump), jump, taken, expected);
  }
  for (let jump = FAR_BACK; jump <= FAR_ON; jump++) {
    const move = column + jump * rows;
    const expected = load<f32>(move) * departures * <f32>farPlaces(origin, jump);
    tally(from, jump, load<f32>(move) * load<f32>(move + toFlow), expected);
  }
}

function tally(counts: i32, jump: i32, taken: f32, expected: f32): void {
  addTo(counts + 4 * jump, taken);
  addTo(counts + ROW + 4 * jump, expected);
}
