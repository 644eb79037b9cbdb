import type { ModelPart } from '@noisy-channel/schema';
import type { Matrix } from '../math/matrix.js';

/** Frames are scored in blocks of this many, one in each SIMD lane. */
export const BLOCK_FRAMES = 4;

/** How likely each tied state is to produce a frame. Search and training see nothing else. */
export interface Emissions {
  scorer(): Scorer;
  /** @param hard Whether a frame goes wholly to its nearest component, as in k-means. */
  accumulator(hard: boolean): Accumulator;
  /**
   * The model that fits an accumulator's summed statistics best.
   * @param components How many components it should grow to in all, if it is a kind that grows.
   */
  reestimate(statistics: Float64Array, components: number): Emissions;
  toPart(): ModelPart;
}

/** Gathers statistics that add up over shards. It is fastest when neighbouring frames come in turn. */
export interface Accumulator {
  load(features: Matrix): void;
  add(state: number, frame: number, weight: number): void;
  finish(): Float64Array;
}

/** Scores states on demand, and remembers the scores while the frame stays in one block. */
export abstract class Scorer {
  protected readonly scores: Float32Array;
  /** The block for which each state's scores hold. */
  private readonly blocks: Int32Array;

  constructor(states: number) {
    this.scores = new Float32Array(BLOCK_FRAMES * states);
    this.blocks = new Int32Array(states);
  }

  load(features: Matrix): void {
    this.blocks.fill(-1);
    this.prepare(features);
  }

  /** The natural log of the state's likelihood for a frame of the loaded features. */
  score(state: number, frame: number): number {
    const block = frame >> 2;
    if (this.blocks[state] !== block) {
      this.blocks[state] = block;
      this.scoreBlock(state, block);
    }
    return this.scores[(state << 2) + (frame & 3)];
  }

  protected abstract prepare(features: Matrix): void;

  /** Fills the state's part of `scores`. */
  protected abstract scoreBlock(state: number, block: number): void;
}
