import { ROOT } from '@noisy-channel/corpus';
import { kernel } from '../kernel.js';
import { JUMPS, NEAR, REACH, TREE_STEPS } from '../model/jumps.js';
import { other, type Side } from '../sides.js';
import { strideOf } from './grid.js';
import type { Inference } from './infer.js';

export function runHmm(inference: Inference): void {
  for (const side of inference.model.generated) runDirection(inference, side);
}

function runDirection({ model, grid, tallies, logRatios }: Inference, side: Side): void {
  const { arena, pairs } = grid;
  const given = other(side);
  const weights = arena.copy(model.jumps[side]);
  const counts = arena.floats(2 * weights.length).fill(0);
  const [words, steps] = [given, side].map((which) =>
    pairs.reduce((most, { lengths }) => Math.max(most, lengths[which]), 0),
  );
  const scratch = arena.reserve(kernel.hmmScratchBytes(words, steps));
  const heads = grid.syntax[given]?.heads;
  const relations = arena.integers(NEAR * words);
  for (const pair of pairs) {
    const [start, length] = [pair.starts[given], pair.lengths[given]];
    if (heads) relate(heads.subarray(start, start + length), model.contexts[given].size, relations);
    logRatios[side][pair.index] = kernel.forwardBackward(
      grid.cellAddress(pair) + 4 * side,
      length,
      pair.lengths[side],
      4 * strideOf(pair, given),
      4 * strideOf(pair, side),
      grid.nullAddress(pair, side),
      grid.contexts[given].byteOffset + 4 * start,
      heads ? relations.byteOffset : 0,
      weights.byteOffset,
      counts.byteOffset,
      scratch,
    );
  }
  tallies?.sides[side].jumps.set(withOpenings(counts, weights));
}

/** An expected count over the weight that it was found with is the number of openings. */
function withOpenings(counts: Float32Array, weights: Float32Array): Float32Array {
  for (let first = 0; first < weights.length; first += JUMPS) {
    for (let at = first; at < first + JUMPS; at++) counts[at + first + JUMPS] /= weights[at];
  }
  return counts;
}

/** For each word and each near jump from it, the context that stands for the way through the tree. */
function relate(heads: Int32Array, firstContext: number, relations: Int32Array): void {
  const depths = heads.map((head) => {
    let depth = 0;
    for (let above = head; above !== ROOT; above = heads[above]) depth++;
    return depth;
  });
  for (let origin = 0; origin < heads.length; origin++) {
    const end = Math.min(heads.length, origin + REACH + 1);
    for (let goal = Math.max(0, origin - REACH); goal < end; goal++) {
      let [up, down] = [0, 0];
      for (let from = origin, to = goal; from !== to;) {
        const climbs = to === ROOT || (from !== ROOT && depths[from] >= depths[to]);
        if (climbs) from = heads[from];
        else to = heads[to];
        up += +climbs;
        down += +!climbs;
      }
      const way = TREE_STEPS * Math.min(up, TREE_STEPS - 1) + Math.min(down, TREE_STEPS - 1);
      relations[NEAR * origin + goal - origin + REACH] = firstContext + way;
    }
  }
}
