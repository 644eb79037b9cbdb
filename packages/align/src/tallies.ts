import type { Tallies } from './parameters.js';
import { both, SIDES, type Both } from './sides.js';

/** The entries of a dense array that are not zero. A shard sees few of a language's words. */
interface Packed {
  name: keyof Tallies;
  indices: Int32Array;
  values: Float32Array;
}

export type PackedTallies = Both<Packed[]>;

export function packTallies(tallies: Both<Tallies>): PackedTallies {
  return both((side) =>
    (Object.keys(tallies[side]) as (keyof Tallies)[]).map((name) =>
      pack(name, tallies[side][name]),
    ),
  );
}

function pack(name: keyof Tallies, dense: Float32Array): Packed {
  const [indices, values] = [new Int32Array(dense.length), new Float32Array(dense.length)];
  let size = 0;
  for (let index = 0; index < dense.length; index++) {
    if (dense[index] === 0) continue;
    indices[size] = index;
    values[size++] = dense[index];
  }
  return { name, indices: indices.slice(0, size), values: values.slice(0, size) };
}

export function addTallies(totals: Both<Tallies>, packed: PackedTallies): void {
  for (const side of SIDES) {
    for (const { name, indices, values } of packed[side]) {
      const dense = totals[side][name];
      for (let entry = 0; entry < indices.length; entry++) dense[indices[entry]] += values[entry];
    }
  }
}
