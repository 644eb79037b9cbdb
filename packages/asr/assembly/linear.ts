import { addProduct, floatAddress, splatAt, vectorAt } from './lanes';

/**
 * The product of two matrices, in tiles of four rows and eight columns; `rows` and `columns` are
 * multiples of those. Strides are in floats.
 */
export function multiply(
  left: usize,
  rowStride: i32,
  innerStride: i32,
  right: usize,
  rightStride: i32,
  rows: i32,
  inner: i32,
  columns: i32,
  product: usize,
): void {
  for (let row = 0; row < rows; row += 4) {
    for (let column = 0; column < columns; column += 8) {
      let a = floatAddress(left, row * rowStride);
      let b = floatAddress(right, column);
      const zero = f32x4.splat(0);
      let low0 = zero,
        low1 = zero,
        low2 = zero,
        low3 = zero;
      let high0 = zero,
        high1 = zero,
        high2 = zero,
        high3 = zero;
      for (let step = 0; step < inner; step++) {
        const low = v128.load(b);
        const high = v128.load(b, 16);
        let factor = splatAt(a, 0);
        low0 = addProduct(low0, factor, low);
        high0 = addProduct(high0, factor, high);
        factor = splatAt(a, rowStride);
        low1 = addProduct(low1, factor, low);
        high1 = addProduct(high1, factor, high);
        factor = splatAt(a, 2 * rowStride);
        low2 = addProduct(low2, factor, low);
        high2 = addProduct(high2, factor, high);
        factor = splatAt(a, 3 * rowStride);
        low3 = addProduct(low3, factor, low);
        high3 = addProduct(high3, factor, high);
        a = floatAddress(a, innerStride);
        b = floatAddress(b, rightStride);
      }
      const tile = floatAddress(product, row * columns + column);
      storePair(tile, low0, high0);
      storePair(floatAddress(tile, columns), low1, high1);
      storePair(floatAddress(tile, 2 * columns), low2, high2);
      storePair(floatAddress(tile, 3 * columns), low3, high3);
    }
  }
}

function storePair(address: usize, low: v128, high: v128): void {
  v128.store(address, low);
  v128.store(address, high, 16);
}

/**
 * Polyphase filtering. Output n lies `(remainder + n * from) / to` samples into the input, and
 * takes the filter for that fraction; `taps` is a multiple of eight.
 */
export function resample(
  input: usize,
  filters: usize,
  taps: i32,
  phases: i32,
  from: i32,
  to: i32,
  remainder: i32,
  count: i32,
  output: usize,
): void {
  for (let index = 0; index < count; index++) {
    const filter = floatAddress(filters, ((remainder * phases) / to) * taps);
    let even = f32x4.splat(0);
    let odd = even;
    for (let quad = 0; quad < taps >> 2; quad += 2) {
      even = addProduct(even, vectorAt(input, quad), vectorAt(filter, quad));
      odd = addProduct(odd, vectorAt(input, quad + 1), vectorAt(filter, quad + 1));
    }
    const sum = f32x4.add(even, odd);
    const low = f32x4.extract_lane(sum, 0) + f32x4.extract_lane(sum, 1);
    const high = f32x4.extract_lane(sum, 2) + f32x4.extract_lane(sum, 3);
    store<f32>(floatAddress(output, index), low + high);
    remainder += from;
    input = floatAddress(input, remainder / to);
    remainder %= to;
  }
}
