import { at, CELL, multiplyLikelihood, put, takeLogLikelihood } from './floats';

// For each target position: exp(+tension * place), exp(-tension * place), and two column sums.
const COLUMN: i32 = 16;

/**
 * The E-step of Model 1 (no tension) and of the diagonal model, in both directions. A link's prior
 * is proportional to exp(-tension * |i / I - j / J|), measured between the words' middles.
 * Cells and NULL odds become posteriors; `result` gets each direction's log likelihood.
 */
export function alignByPosition(
  cells: i32,
  sources: i32,
  targets: i32,
  sourceNulls: i32,
  targetNulls: i32,
  tension: f64,
  columns: i32,
  result: i32,
): void {
  startColumns(columns, targets, tension);
  const rowBytes = CELL * targets;
  const half = Math.exp((0.5 * tension) / sources);
  let rise = half;
  for (let source = 0; source < sources; source++, rise *= half * half) {
    weighRow(cells + rowBytes * source, targets, columns, <f32>rise, sourceNulls + 4 * source);
  }
  store<f64>(result, takeLogLikelihood());

  for (let target = 0; target < targets; target++) {
    const column = columns + COLUMN * target;
    const priors = at(column, 3);
    const total = at(column, 2) / priors + at(targetNulls, target);
    multiplyLikelihood(total);
    put(targetNulls, target, at(targetNulls, target) / total);
    put(column, 2, 1 / (total * priors));
  }
  store<f64>(result, takeLogLikelihood(), 8);

  for (let source = 0, cell = cells; source < sources; source++) {
    for (let column = columns, end = cell + rowBytes; cell < end; cell += CELL, column += COLUMN) {
      store<f32>(cell, load<f32>(cell, 4) * load<f32>(column, 8), 4);
    }
  }
}

function startColumns(columns: i32, targets: i32, tension: f64): void {
  const half = Math.exp((0.5 * tension) / targets);
  let rise = half;
  for (let target = 0; target < targets; target++, rise *= half * half) {
    v128.store(columns + COLUMN * target, f32x4(<f32>rise, 1 / <f32>rise, 0, 0));
  }
}

/** Applies the prior to a row, finishes its source word, and adds to the columns' sums. */
function weighRow(row: i32, targets: i32, columns: i32, rise: f32, nullOdds: i32): void {
  const end = row + CELL * targets;
  const slopes = f32x4(1 / rise, rise, 0, 0);
  const ones = f32x4.splat(1);
  // Lanes: the source's ratios, the prior, the target's ratios, the prior.
  let sums = f32x4.splat(0);
  for (let cell = row, column = columns; cell < end; cell += CELL, column += COLUMN) {
    const both = f32x4.mul(slopes, v128.load64_zero(column));
    const prior = f32x4.pmin(
      v128.shuffle<f32>(both, both, 0, 0, 0, 0),
      v128.shuffle<f32>(both, both, 1, 1, 1, 1),
    );
    const ratios = v128.load64_zero(cell);
    v128.store64_lane(cell, f32x4.mul(prior, ratios), 0);
    const weighted = f32x4.mul(prior, v128.shuffle<f32>(ratios, ones, 0, 4, 1, 5));
    sums = f32x4.add(sums, weighted);
    v128.store64_lane(column + 8, f32x4.add(v128.load64_splat(column + 8), weighted), 1);
  }
  const priors = f32x4.extract_lane(sums, 1);
  const total = f32x4.extract_lane(sums, 0) / priors + load<f32>(nullOdds);
  multiplyLikelihood(total);
  store<f32>(nullOdds, load<f32>(nullOdds) / total);
  const scale: f32 = 1 / (total * priors);
  for (let cell = row; cell < end; cell += CELL) store<f32>(cell, load<f32>(cell) * scale);
}
