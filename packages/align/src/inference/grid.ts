import { countSentences, type ParallelShard, type Sentences } from '@noisy-channel/corpus';
import type { ShardSyntax } from '../input/syntax.js';
import { Arena } from '../kernel.js';
import type { Setting } from '../model/parameters.js';
import { both, SOURCE, TARGET, type Both, type Side } from '../sides.js';

/** A pair with more tokens than this on either side is left unaligned. */
export const MAX_SENTENCE_LENGTH = 2000;

/** How many cells a pair takes: none if it is empty or too long. */
export function cellCount(sources: number, targets: number): number {
  return Math.max(sources, targets) > MAX_SENTENCE_LENGTH ? 0 : sources * targets;
}

export interface TextShard extends ParallelShard {
  syntax: Both<ShardSyntax | undefined>;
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
  /** In the model's word ids. */
  readonly text: Both<Sentences>;
  readonly syntax: TextShard['syntax'];
  readonly pairCount: number;
  /** The pairs that have cells. */
  readonly pairs: PairView[] = [];
  readonly cells: Float32Array;
  /** For each token, NULL's odds and later its posterior. */
  readonly nulls: Both<Float32Array>;
  /** Each token's context. */
  readonly contexts: Both<Int32Array>;

  constructor({ source, target, syntax }: TextShard, setting: Setting) {
    const text = both((side) =>
      translate(side === SOURCE ? source : target, setting.wordIds[side]),
    );
    this.text = text;
    this.syntax = syntax;
    this.pairCount = countSentences(source);
    let cell = 0;
    for (let index = 0; index < this.pairCount; index++) {
      const starts = [source.offsets[index], target.offsets[index]] as const;
      const sources = source.offsets[index + 1] - starts[SOURCE];
      const targets = target.offsets[index + 1] - starts[TARGET];
      const cells = cellCount(sources, targets);
      if (cells > 0) this.pairs.push({ index, cell, starts, lengths: [sources, targets] });
      cell += 2 * cells;
    }
    this.cells = this.arena.floats(cell);
    this.nulls = both((side) => this.arena.floats(text[side].tokens.length).fill(0));
    this.contexts = both((side) => this.findContexts(side, setting));
  }

  /** The address of a pair's first cell. */
  cellAddress(pair: PairView): number {
    return this.cells.byteOffset + 4 * pair.cell;
  }

  nullAddress(pair: PairView, side: Side): number {
    return this.nulls[side].byteOffset + 4 * pair.starts[side];
  }

  private findContexts(side: Side, { contexts, recipe }: Setting): Int32Array {
    const [{ tokens }, { groupOf }] = [this.text[side], contexts[side]];
    const tags = this.syntax[side]?.tags;
    const found = this.arena.integers(tokens.length);
    for (let token = 0; token < tokens.length; token++) {
      const context = groupOf[tokens[token]];
      found[token] = tags && context > recipe.contextWords ? context + tags[token] : context;
    }
    return found;
  }
}

function translate({ tokens, offsets }: Sentences, ids: Int32Array): Sentences {
  const translated = new Int32Array(tokens.length);
  for (let token = 0; token < tokens.length; token++) translated[token] = ids[tokens[token]];
  return { tokens: translated, offsets };
}

/** How many floats lie between the cells of two neighbouring words of one side. */
export function strideOf({ lengths }: PairView, side: Side): number {
  return side === SOURCE ? 2 * lengths[TARGET] : 2;
}
