import { IntList, NoisyError, onDemand, withRoom } from '@noisy-channel/core';
import { PhraseTable } from './phrase-table.js';
import {
  gatherRows,
  gatherRuns,
  hashPhrase,
  MAX_PHRASE_LENGTH,
  type TableArrays,
  type TableShape,
} from './table-arrays.js';

export interface PhraseEntry {
  /** Word ids. */
  source: ArrayLike<number>;
  target: ArrayLike<number>;
  /** Natural logs, like the reordering scores. */
  scores: ArrayLike<number>;
  reordering?: ArrayLike<number>;
  counts?: ArrayLike<number>;
  /** Source and target positions in turn. */
  links?: ArrayLike<number>;
}

const NOTHING: readonly number[] = [];

/** Collects entries in any order. Those of one source phrase keep the order they came in. */
export class PhraseTableBuilder {
  private readonly shape: TableShape;
  private readonly sources: Runs = new Runs();
  private readonly targets: Runs = new Runs();
  private readonly links: Runs = new Runs();
  private readonly scores: Rows;
  private readonly reordering: Rows;
  private readonly counts: Rows;

  constructor({
    scoreColumns = 4,
    reorderingColumns = 0,
    countColumns = 0,
  }: Partial<TableShape> = {}) {
    this.shape = { scoreColumns, reorderingColumns, countColumns };
    this.scores = new Rows(scoreColumns);
    this.reordering = new Rows(reorderingColumns);
    this.counts = new Rows(countColumns);
  }

  /** Copies the entry, so its arrays may be reused. */
  add({ source, target, scores, reordering, counts, links }: PhraseEntry): void {
    if (source.length === 0 || Math.max(source.length, target.length) > MAX_PHRASE_LENGTH) {
      throw new NoisyError('limit', `a phrase must have from 1 to ${MAX_PHRASE_LENGTH} words.`);
    }
    if (scores.length !== this.shape.scoreColumns) {
      const problem = `an entry has ${scores.length} scores, not ${this.shape.scoreColumns}.`;
      throw new NoisyError('bad-input', problem);
    }
    this.sources.push(source);
    this.targets.push(target);
    this.links.push(links ?? NOTHING);
    this.scores.push(scores);
    this.reordering.push(reordering ?? NOTHING);
    this.counts.push(counts ?? NOTHING);
  }

  build(): PhraseTable {
    const piece = this.buildPiece();
    return PhraseTable.join(this.shape, [onDemand(() => piece)]);
  }

  /** The arrays alone, for {@link PhraseTable.join}. */
  buildPiece(): TableArrays {
    const order = this.sortBySource();
    const entryOffsets = new IntList();
    for (let index = 0; index < order.length; index++) {
      if (index === 0 || this.sources.compare(order[index - 1], order[index]) !== 0) {
        entryOffsets.push(index);
      }
    }
    const sources = this.sources.gather(entryOffsets.toArray().map((index) => order[index]));
    entryOffsets.push(order.length);
    const targets = this.targets.gather(order);
    const links = this.links.gather(order);
    return {
      sourceOffsets: sources.offsets,
      sourceWords: sources.values,
      entryOffsets: entryOffsets.toArray(),
      targetOffsets: targets.offsets,
      targetWords: targets.values,
      linkOffsets: links.offsets,
      links: new Uint8Array(links.values),
      scores: this.scores.gather(order),
      reordering: this.reordering.gather(order),
      counts: this.counts.gather(order),
    };
  }

  /** By hash, and by words where hashes collide. */
  private sortBySource(): Int32Array {
    const { sources } = this;
    // Each key is a hash above an index, which lets the native sort do the work.
    const keys = new Int32Array(2 * sources.count);
    for (let entry = 0; entry < sources.count; entry++) {
      keys[2 * entry] = entry;
      keys[2 * entry + 1] = sources.hash(entry);
    }
    new BigUint64Array(keys.buffer).sort();
    const order = new Int32Array(sources.count);
    for (let index = 0; index < order.length; index++) {
      const entry = keys[2 * index];
      let hole = index;
      while (
        hole > 0 &&
        keys[2 * hole - 1] === keys[2 * index + 1] &&
        sources.compare(order[hole - 1], entry) > 0
      ) {
        order[hole] = order[hole - 1];
        hole--;
      }
      order[hole] = entry;
    }
    return order;
  }
}

/** Lists of integers, end to end. */
class Runs {
  count: number = 0;
  private offsets: Int32Array = new Int32Array(16);
  private values: Int32Array = new Int32Array(16);

  push(run: ArrayLike<number>): void {
    const start = this.offsets[this.count++];
    const values = (this.values = withRoom(this.values, start + run.length));
    for (let index = 0; index < run.length; index++) values[start + index] = run[index];
    this.offsets = withRoom(this.offsets, this.count + 1);
    this.offsets[this.count] = start + run.length;
  }

  hash(run: number): number {
    return hashPhrase(this.values, this.offsets[run], this.offsets[run + 1]);
  }

  compare(left: number, right: number): number {
    const { offsets, values } = this;
    const length = offsets[left + 1] - offsets[left];
    let difference = length - (offsets[right + 1] - offsets[right]);
    for (let index = 0; difference === 0 && index < length; index++) {
      difference = values[offsets[left] + index] - values[offsets[right] + index];
    }
    return difference;
  }

  gather(runs: Int32Array): { offsets: Int32Array; values: Int32Array } {
    return gatherRuns<Int32Array>(Int32Array, this.values, this.offsets, runs);
  }
}

/** Rows of equal length; what a row leaves out is 0. */
class Rows {
  private length: number = 0;
  private values: Float32Array = new Float32Array(16);

  constructor(private readonly columns: number) {}

  push(row: ArrayLike<number>): void {
    const values = (this.values = withRoom(this.values, this.length + this.columns));
    const given = Math.min(row.length, this.columns);
    for (let column = 0; column < given; column++) values[this.length + column] = row[column];
    this.length += this.columns;
  }

  gather(rows: Int32Array): Float32Array {
    return gatherRows(this.values, this.columns, rows);
  }
}
