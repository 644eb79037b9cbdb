import { IntList, PairMap, withRoom, type Job } from '@noisy-channel/core';
import { addRow } from '../../model/fit-mixtures.js';
import { UNALIGNED, type Shard } from '../shard.js';
import { GRID } from '../sums.js';

/** For each untied state that was seen, a row with its count, sums and sums of squares. */
export interface ContextStatistics {
  states: Int32Array;
  width: number;
  rows: Float64Array;
}

class Table {
  private readonly numbers: PairMap = new PairMap();
  private readonly states: IntList = new IntList();
  private rows: Float64Array = new Float64Array(0);

  constructor(private readonly width: number) {}

  /** Holds until the next call. */
  rowOf(state: number): Float64Array {
    const { numbers, states, width } = this;
    const row = numbers.getOrAdd(state, 0, states.length);
    if (row === states.length) states.push(state);
    this.rows = withRoom(this.rows, states.length * width);
    return this.rows.subarray(row * width, (row + 1) * width);
  }

  /** In the order of the states, and so the same in whatever order they came. */
  finish(): ContextStatistics {
    const { width } = this;
    const states = this.states.toArray().sort();
    const rows = new Float64Array(states.length * width);
    states.forEach((state, row) => {
      rows.set(this.rowOf(state), row * width);
    });
    return { states, width, rows: GRID.roundAll(rows) };
  }
}

export const contextJob: Job<{
  shard: Shard;
  parameters: { dimensions: number };
  statistics: ContextStatistics;
  total: ContextStatistics;
}> = {
  name: 'asr/contexts',
  label: () => 'phones in context',

  map({ features: { columns, values }, alignment }) {
    const table = new Table(1 + 2 * columns);
    for (let frame = 0; frame < alignment.length;) {
      const state = alignment[frame];
      const row = state === UNALIGNED ? undefined : table.rowOf(state);
      for (; frame < alignment.length && alignment[frame] === state; frame++) {
        if (!row) continue;
        row[0]++;
        for (let column = 0; column < columns; column++) {
          const value = values[frame * columns + column];
          row[1 + column] += value;
          row[1 + columns + column] += value * value;
        }
      }
    }
    return { statistics: [table.finish()] };
  },

  reduce({ dimensions }) {
    const table = new Table(1 + 2 * dimensions);
    return {
      add({ states, rows }) {
        states.forEach((state, row) => {
          addRow(table.rowOf(state), rows, row);
        });
      },
      finish: () => table.finish(),
    };
  },
};
