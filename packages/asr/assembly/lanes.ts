/** The vector at `index` in an array of vectors. */
function vectorAt(array: usize, index: i32): v128 {
  return v128.load(array + ((<usize>index) << 4));
}

function setVector(array: usize, index: i32, value: v128): void {
  v128.store(array + ((<usize>index) << 4), value);
}

/** The address of the float at `index`. */
function floatAddress(array: usize, index: i32): usize {
  return array + ((<usize>index) << 2);
}

/** The float at `index`, in every lane. */
function splatAt(array: usize, index: i32): v128 {
  return v128.load32_splat(floatAddress(array, index));
}

/** `sum + a * b` */
function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

/** e^x for x <= 0, within 4e-6 of its value. Stops at e^-60, well clear of slow subnormals. */
function exp(x: v128): v128 {
  const clamped = f32x4.pmax(x, f32x4.splat(-60));
  const power = f32x4.nearest(f32x4.mul(clamped, f32x4.splat(<f32>Math.LOG2E)));
  const rest = addProduct(clamped, power, f32x4.splat(<f32>-Math.LN2));
  let series = addProduct(f32x4.splat(1.0 / 24), rest, f32x4.splat(1.0 / 120));
  series = addProduct(f32x4.splat(1.0 / 6), rest, series);
  series = addProduct(f32x4.splat(0.5), rest, series);
  series = addProduct(f32x4.splat(1), rest, series);
  series = addProduct(f32x4.splat(1), rest, series);
  // Adding 1.5 * 2^23 leaves the integer in the low bits, from where it moves to the exponent.
  return i32x4.add(series, i32x4.shl(f32x4.add(power, f32x4.splat(12582912)), 23));
}

/** The natural log of a positive normal number, by the series of 2 atanh((m - 1) / (m + 1)). */
function log(x: v128): v128 {
  const SQRT_HALF_BITS = 0x3f3504f3;
  const power = i32x4.shr_s(i32x4.sub(x, i32x4.splat(SQRT_HALF_BITS)), 23);
  const mantissa = i32x4.sub(x, i32x4.shl(power, 23));
  const one = f32x4.splat(1);
  const ratio = f32x4.div(f32x4.sub(mantissa, one), f32x4.add(mantissa, one));
  const square = f32x4.mul(ratio, ratio);
  let series = addProduct(f32x4.splat(2.0 / 5), square, f32x4.splat(2.0 / 7));
  series = addProduct(f32x4.splat(2.0 / 3), square, series);
  series = addProduct(f32x4.splat(2), square, series);
  const whole = f32x4.mul(f32x4.convert_i32x4_s(power), f32x4.splat(<f32>Math.LN2));
  return addProduct(whole, ratio, series);
}

/** Four floats that lie `stride` floats apart. */
function gather(first: usize, stride: i32): v128 {
  let lanes = v128.load32_zero(first);
  lanes = v128.load32_lane(floatAddress(first, stride), lanes, 1);
  lanes = v128.load32_lane(floatAddress(first, 2 * stride), lanes, 2);
  return v128.load32_lane(floatAddress(first, 3 * stride), lanes, 3);
}

// With `export function`, the compiler would take these to pass vectors to JavaScript.
export { addProduct, exp, floatAddress, gather, log, setVector, splatAt, vectorAt };
