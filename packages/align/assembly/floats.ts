/** A cell is two floats: one for the model that generates the source, one for the target's. */
export const CELL: i32 = 8;

export function at(array: i32, index: i32): f32 {
  return load<f32>(array + 4 * index);
}

export function put(array: i32, index: i32, value: f32): void {
  store<f32>(array + 4 * index, value);
}

export function addTo(address: i32, value: f32): void {
  store<f32>(address, load<f32>(address) + value);
}

/** `sum + first * second` */
export function addProduct(sum: v128, first: v128, second: v128): v128 {
  return f32x4.add(sum, f32x4.mul(first, second));
}

export function sumLanes(lanes: v128): f32 {
  const halves = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

let product: f64 = 1;
let logarithm: f64 = 0;

/** Multiplies a running product, taking a logarithm only when it nears the end of its range. */
export function multiplyLikelihood(factor: f32): void {
  product *= factor;
  if (product > 1e-200 && product < 1e200) return;
  logarithm += Math.log(product);
  product = 1;
}

/** The logarithm of the running product, which starts again. */
export function takeLogLikelihood(): f64 {
  const result = logarithm + Math.log(product);
  product = 1;
  logarithm = 0;
  return result;
}
