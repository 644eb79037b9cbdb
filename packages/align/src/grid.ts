import { countSentences, type ParallelShard, type Sentences } from '@noisy-channel/corpus';
import { Arena } from './kernel.js';
import { both, type Both, type Side } from './sides.js';

/** A pair with more tokens than this on either side is left unaligned. */
export const MAX_SENTENCE_LENGTH = 2000;

/** How many cells a pair takes: none if it is empty or too long. */
export function cellCount(sources: number, targets: number): number {
  return Math.max(sources, targets) > MAX_SENTENCE_LENGTH ? 0 : sources * targets;
}

/** Where one pair lies in a grid. Cell (i, j) starts at `cell + 2 * (i * lengths[TARGET] + j)`. */
export interface PairView {
  index: number;
  cell: number;
  /** The index of each side's first token. */
  starts: Both<number>;
  lengths: Both<number>;
}

/**
 * Every possible link of a shard, in the kernel's memory. A cell is two floats, one for each
 * generated side: first translation ratios and, once a model has run, posteriors. Nothing is
 * kept between passes, so memory depends on the size of a shard and not of the corpus.
 */
export class Grid {
  readonly arena: Arena = new Arena();
  readonly text: Both<Sentences>;
  readonly pairCount: number;
  /** The pairs that have cells. */
  readonly pairs: PairView[] = [];
  readonly cells: Float32Array;
  /** For each token, NULL's odds and later its posterior. */
  readonly nulls: Both<Float32Array>;

  constructor({ source, target }: ParallelShard) {
    const text = (this.text = [source, target]);
    this.pairCount = countSentences(source);
    let cell = 0;
    for (let index = 0; index < this.pairCount; index++) {
      const starts = both((side) => text[side].offsets[index]);
      const lengths = both((side) => text[side].offsets[index + 1] - starts[side]);
      const cells = cellCount(...lengths);
      if (cells > 0) this.pairs.push({ index, cell, starts, lengths });
      cell += 2 * cells;
    }
    this.cells = this.arena.floats(cell);
    this.nulls = both((side) => this.arena.floats(text[side].tokens.length).fill(0));
  }

  /** The address of a pair's first cell. */
  cellAddress(pair: PairView): number {
    return this.cells.byteOffset + 4 * pair.cell;
  }

  nullAddress(pair: PairView, side: Side): number {
    return this.nulls[side].byteOffset + 4 * pair.starts[side];
  }
}

/** How many floats lie between the cells of two neighbouring words of one side. */
export function strideOf({ lengths }: PairView, side: Side): number {
  return side === 0 ? 2 * lengths[1] : 2;
}
