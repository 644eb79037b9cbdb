// Arguments are addresses of floats, and lengths that are multiples of eight.

/** `sum + first * second` */
export function addProduct(sum: v128, first: v128, second: v128): v128 {
  return f32x4.add(sum, f32x4.mul(first, second));
}

export function addTo(address: i32, value: v128): void {
  v128.store(address, f32x4.add(v128.load(address), value));
}

export function setScaled(to: i32, from: i32, scale: f32, length: i32): void {
  const factor = f32x4.splat(scale);
  for (let at = 0; at < 4 * length; at += 32) {
    v128.store(to + at, f32x4.mul(factor, v128.load(from + at)));
    v128.store(to + at, f32x4.mul(factor, v128.load(from + at, 16)), 16);
  }
}

export function addScaled(to: i32, from: i32, scale: f32, length: i32): void {
  const factor = f32x4.splat(scale);
  for (let at = 0; at < 4 * length; at += 32) {
    addTo(to + at, f32x4.mul(factor, v128.load(from + at)));
    addTo(to + at + 16, f32x4.mul(factor, v128.load(from + at, 16)));
  }
}

export function dot(first: i32, second: i32, length: i32): f32 {
  let low = f32x4.splat(0);
  let high = low;
  for (let at = 0; at < 4 * length; at += 32) {
    low = addProduct(low, v128.load(first + at), v128.load(second + at));
    high = addProduct(high, v128.load(first + at, 16), v128.load(second + at, 16));
  }
  return sumLanes(f32x4.add(low, high));
}

export function sumLanes(lanes: v128): f32 {
  const halves = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

export function mask(values: i32, factors: i32, length: i32): void {
  for (let at = 0; at < 4 * length; at += 16) {
    v128.store(values + at, f32x4.mul(v128.load(values + at), v128.load(factors + at)));
  }
}

export function rectify(values: i32, length: i32): void {
  for (let at = values; at < values + 4 * length; at += 16) {
    v128.store(at, f32x4.pmax(v128.load(at), f32x4.splat(0)));
  }
}

export function rectifyBackward(gradients: i32, values: i32, length: i32): void {
  for (let at = 0; at < 4 * length; at += 16) {
    const active = f32x4.gt(v128.load(values + at), f32x4.splat(0));
    v128.store(gradients + at, v128.and(v128.load(gradients + at), active));
  }
}

/** A step of Adam (Kingma and Ba 2015) up the gradients, which it clears, after weight decay. */
export function adam(
  weights: i32,
  gradients: i32,
  means: i32,
  squares: i32,
  length: i32,
  rate: f32,
  decay: f32,
): void {
  for (let at = 0; at < 4 * length; at += 16) {
    // The tiny addition keeps an idle weight's moments clear of slow subnormals.
    const gradient = f32x4.add(v128.load(gradients + at), f32x4.splat(1e-12));
    const mean = blend(v128.load(means + at), gradient, 0.1);
    const square = blend(v128.load(squares + at), f32x4.mul(gradient, gradient), 0.002);
    const step = f32x4.div(mean, f32x4.add(f32x4.sqrt(square), f32x4.splat(1e-5)));
    const kept = f32x4.mul(v128.load(weights + at), f32x4.splat(1 - rate * decay));
    v128.store(weights + at, addProduct(kept, step, f32x4.splat(rate)));
    v128.store(means + at, mean);
    v128.store(squares + at, square);
    v128.store(gradients + at, f32x4.splat(0));
  }
}

function blend(old: v128, latest: v128, share: f32): v128 {
  return addProduct(old, f32x4.sub(latest, old), f32x4.splat(share));
}
