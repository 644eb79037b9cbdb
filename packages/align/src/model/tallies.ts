import { both, other, SOURCE, TARGET, type Both } from '../sides.js';
import { emptyJumpCounts } from './jumps.js';
import { FERTILITIES, OFFSETS } from './model3-tables.js';
import type { Setting } from './parameters.js';

export const SIDE_TALLIES = [
  'unlinked',
  'company',
  'openings',
  'fertility',
  'jumps',
  'distortion',
] as const;

/** The counts that are dense. They are described in aligner.proto. */
export interface Tallies {
  sides: Both<Record<(typeof SIDE_TALLIES)[number], Float32Array>>;
  affinity: Float32Array;
}

/** The entries of each array that are not zero: a shard sees few of a language's words. */
export type PackedTallies = { indices: Int32Array; values: Float32Array }[];

export function emptyTallies({ forms, contexts, recipe }: Setting): Tallies {
  const model3 = +recipe.stages.includes('ibm3');
  return {
    sides: both((side) => ({
      unlinked: new Float32Array(forms[side].frequency.length),
      company: new Float32Array(forms[side].frequency.length),
      openings: new Float32Array(+recipe.leaning * forms[side].frequency.length),
      fertility: new Float32Array(model3 * FERTILITIES * forms[side].frequency.length),
      jumps: emptyJumpCounts(contexts[other(side)]),
      distortion: new Float32Array(model3 * 2 * OFFSETS),
    })),
    affinity: new Float32Array(contexts[SOURCE].size * contexts[TARGET].size),
  };
}

function arraysOf({ sides, affinity }: Tallies): Float32Array[] {
  return [affinity, ...sides.flatMap((side) => SIDE_TALLIES.map((name) => side[name]))];
}

export function packTallies(tallies: Tallies): PackedTallies {
  return arraysOf(tallies).map(pack);
}

function pack(dense: Float32Array): PackedTallies[number] {
  let size = 0;
  for (let index = 0; index < dense.length; index++) size += +(dense[index] !== 0);
  const [indices, values] = [new Int32Array(size), new Float32Array(size)];
  for (let index = 0, entry = 0; entry < size; index++) {
    indices[entry] = index;
    values[entry] = dense[index];
    entry += +(dense[index] !== 0);
  }
  return { indices, values };
}

/** The totals may have more words than the tallies that were packed. */
export function addTallies(totals: Tallies, packed: PackedTallies): Tallies {
  arraysOf(totals).forEach((dense, array) => {
    const { indices, values } = packed[array];
    for (let entry = 0; entry < indices.length; entry++) dense[indices[entry]] += values[entry];
  });
  return totals;
}
