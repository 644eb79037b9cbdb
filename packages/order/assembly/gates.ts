// A gated recurrent unit (Cho et al. 2014). A row of `gates` or of `recurrent` has three stretches
// of `width` floats: reset, update and proposal. A row of states has one.
import { addProduct, addTo } from './vectors';

/** A Padé approximant, within 1e-4 of tanh. */
function tanh(value: v128): v128 {
  const x = f32x4.pmin(f32x4.pmax(value, f32x4.splat(-4.97)), f32x4.splat(4.97));
  const square = f32x4.mul(x, x);
  let above = addProduct(f32x4.splat(17325), square, f32x4.add(square, f32x4.splat(378)));
  above = addProduct(f32x4.splat(135135), square, above);
  let below = addProduct(f32x4.splat(3150), square, f32x4.splat(28));
  below = addProduct(f32x4.splat(135135), square, addProduct(f32x4.splat(62370), square, below));
  return f32x4.div(f32x4.mul(x, above), below);
}

function sigmoid(value: v128): v128 {
  const half = f32x4.splat(0.5);
  return addProduct(half, half, tanh(f32x4.mul(half, value)));
}

function sigmoidSlope(output: v128): v128 {
  return f32x4.sub(output, f32x4.mul(output, output));
}

/** Writes the next states. `gates` holds the words' inputs, and is left with the activations. */
export function gate(
  gates: i32,
  recurrent: i32,
  previous: i32,
  next: i32,
  rows: i32,
  width: i32,
): void {
  const part = 4 * width;
  for (let row = 0; row < rows; row++) {
    for (let at = row * part; at < (row + 1) * part; at += 16) {
      const own = gates + at + 2 * row * part;
      const fed = recurrent + at + 2 * row * part;
      const reset = sigmoid(f32x4.add(v128.load(own), v128.load(fed)));
      const update = sigmoid(f32x4.add(v128.load(own + part), v128.load(fed + part)));
      const proposal = tanh(
        addProduct(v128.load(own + 2 * part), reset, v128.load(fed + 2 * part)),
      );
      const old = v128.load(previous + at);
      v128.store(next + at, addProduct(old, update, f32x4.sub(proposal, old)));
      v128.store(own, reset);
      v128.store(own + part, update);
      v128.store(own + 2 * part, proposal);
    }
  }
}

/** Puts their gradients in place of `gates` and `recurrent`, and adds to the previous states'. */
export function gateBackward(
  gates: i32,
  recurrent: i32,
  previous: i32,
  nextGradients: i32,
  previousGradients: i32,
  rows: i32,
  width: i32,
): void {
  const part = 4 * width;
  for (let row = 0; row < rows; row++) {
    for (let at = row * part; at < (row + 1) * part; at += 16) {
      const own = gates + at + 2 * row * part;
      const fed = recurrent + at + 2 * row * part;
      const reset = v128.load(own);
      const update = v128.load(own + part);
      const proposal = v128.load(own + 2 * part);
      const gradient = v128.load(nextGradients + at);
      const taken = f32x4.mul(gradient, update);
      const byProposal = f32x4.sub(taken, f32x4.mul(taken, f32x4.mul(proposal, proposal)));
      const change = f32x4.sub(proposal, v128.load(previous + at));
      const byUpdate = f32x4.mul(f32x4.mul(gradient, change), sigmoidSlope(update));
      const remembered = f32x4.mul(byProposal, v128.load(fed + 2 * part));
      const byReset = f32x4.mul(remembered, sigmoidSlope(reset));
      addTo(previousGradients + at, f32x4.sub(gradient, taken));
      v128.store(own, byReset);
      v128.store(own + part, byUpdate);
      v128.store(own + 2 * part, byProposal);
      v128.store(fed, byReset);
      v128.store(fed + part, byUpdate);
      v128.store(fed + 2 * part, f32x4.mul(byProposal, reset));
    }
  }
}
