import { CELL } from './floats';

/** A table's counts must be above zero, and the square of anything less could round to it. */
const SMALLEST: f32 = 1e-15;

// The entries of a CountTable with a row for each source token and a column for each target token.
let columns = 0;
let counts = 0;
let size = 0;

let sourceLane = 0;
let targetLane = 0;
let neighbourWeight: f32 = 0;
let soft = false;
let least: f32 = 0;

/** Starts a table. The arguments are described in agreement.ts. */
export function startAgreement(
  columnArray: i32,
  countArray: i32,
  firstSide: i32,
  lastSide: i32,
  weight: f32,
  takeRoots: bool,
  floor: f32,
): void {
  columns = columnArray;
  counts = countArray;
  size = 0;
  sourceLane = 4 * firstSide;
  targetLane = 4 * lastSide;
  neighbourWeight = weight;
  soft = takeRoots;
  least = max(floor, SMALLEST);
}

/** Appends a pair's rows, and writes where each of them ends to `ends`. */
export function agree(cells: i32, sources: i32, targets: i32, firstColumn: i32, ends: i32): void {
  for (let source = 0; source < sources; source++) {
    const row = cells + CELL * targets * source;
    agreeRow(row, targets, firstColumn, source > 0, source + 1 < sources);
    store<i32>(ends + 4 * source, size);
  }
}

function agreeRow(row: i32, targets: i32, firstColumn: i32, hasAbove: bool, hasBelow: bool): void {
  const rowBytes = CELL * targets;
  const toTarget = targetLane - sourceLane;
  const weight = neighbourWeight;
  const floor = least;
  let entry = 4 * size;
  for (let target = 0, cell = row + sourceLane; target < targets; target++, cell += CELL) {
    const back = load<f32>(cell);
    const forth = load<f32>(cell + toTarget);
    // No agreement exceeds this sum, and most cells end here.
    if (back + forth < floor) continue;
    let agreed = back * forth;
    if (weight > 0) {
      const beside = loadIf(target > 0, cell - CELL) + loadIf(target + 1 < targets, cell + CELL);
      const around = loadIf(hasAbove, cell + 4 - rowBytes) + loadIf(hasBelow, cell + 4 + rowBytes);
      agreed += weight * (forth * beside + back * around);
    }
    if (soft) agreed = sqrt(agreed);
    store<i32>(columns + entry, firstColumn + target);
    store<f32>(counts + entry, agreed);
    entry += 4 * <i32>(agreed >= floor);
  }
  size = entry / 4;
}

function loadIf(exists: bool, address: i32): f32 {
  return exists ? load<f32>(address) : 0;
}
