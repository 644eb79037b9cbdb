import { addProduct, sumLanes } from './vectors';

/** e^x for x <= 0, as the 2^6th power of a series: within 1e-5 wherever it is not negligible. */
function exp(x: v128): v128 {
  const small = f32x4.mul(f32x4.pmax(x, f32x4.splat(-30)), f32x4.splat(1.0 / 64));
  let series = addProduct(f32x4.splat(1.0 / 6), small, f32x4.splat(1.0 / 24));
  series = addProduct(f32x4.splat(0.5), small, series);
  // Leaving out the series' leading one keeps the precision that squaring would use up.
  let excess = f32x4.mul(small, addProduct(f32x4.splat(1), small, series));
  for (let squaring = 0; squaring < 6; squaring++) {
    excess = f32x4.mul(excess, f32x4.add(excess, f32x4.splat(2)));
  }
  return f32x4.add(excess, f32x4.splat(1));
}

/** Lowers each row so that its exponentials sum to one. */
export function logSoftmax(values: i32, rows: i32, columns: i32): void {
  for (let row = values; row < values + 4 * rows * columns; row += 4 * columns) {
    const end = row + 4 * columns;
    let best = v128.load(row);
    for (let at = row; at < end; at += 16) best = f32x4.pmax(best, v128.load(at));
    best = f32x4.pmax(best, v128.shuffle<f32>(best, best, 2, 3, 0, 1));
    best = f32x4.pmax(best, v128.shuffle<f32>(best, best, 1, 0, 3, 2));
    let sums = f32x4.splat(0);
    for (let at = row; at < end; at += 16)
      sums = f32x4.add(sums, exp(f32x4.sub(v128.load(at), best)));
    const logTotal = f32x4.add(best, f32x4.splat(Mathf.log(sumLanes(sums))));
    for (let at = row; at < end; at += 16) v128.store(at, f32x4.sub(v128.load(at), logTotal));
  }
}
