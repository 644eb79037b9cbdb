import { ExactGrid } from '@noisy-channel/core';

/** Features are normalised, so this leaves room for the sums of squares of 10,000 hours. */
export const GRID: ExactGrid = new ExactGrid(16);

/** Arrays that add up over shards. */
export type Sums = Float64Array[];

export interface SumTypes {
  statistics: Sums;
  total: Sums;
}

/** A shard's part of the sums, rounded so that the total does not depend on the order of adding. */
export function toStatistics(...sums: Sums): [Sums] {
  return [sums.map((values) => GRID.roundAll(values))];
}

/** The steps that a job of sums spreads into itself. */
export const SUMMING = {
  reduce: addSums,
  combine(parts: Sums[]): Sums {
    const reducer = addSums();
    for (const part of parts) reducer.add(part);
    return reducer.finish();
  },
};

function addSums(): { add(sums: Sums): void; finish(): Sums } {
  const totals: Sums = [];
  return {
    add(sums) {
      sums.forEach((values, index) => {
        GRID.add((totals[index] ??= new Float64Array(values.length)), values);
      });
    },
    finish: () => totals,
  };
}
