import { createKernel, type Routines } from '../math/kernel.js';
import { newMatrix, type Matrix } from '../math/matrix.js';
import { BLOCK_FRAMES, Scorer, type Accumulator } from './emissions.js';

/** How many blocks of frames are copied into the kernel at a time. */
const WINDOW_BLOCKS = 16;

/** As GaussiansInfo describes them. */
export interface Mixtures {
  dimensions: number;
  offsets: Int32Array;
  weights: Float32Array;
  means: Float32Array;
  variances: Float32Array;
}

/** Where a dimension's first number lies in the kernel's record of a Gaussian; the second is 4 on. */
function slotOf(dimension: number): number {
  return 4 + 8 * (dimension >> 2) + (dimension & 3);
}

function pack({ dimensions, weights, means, variances }: Mixtures, packed: Float32Array): void {
  const stride = packed.length / weights.length;
  for (let gaussian = 0; gaussian < weights.length; gaussian++) {
    let volume = 1;
    for (let dimension = 0; dimension < dimensions; dimension++) {
      const variance = variances[gaussian * dimensions + dimension];
      const scale = Math.sqrt(0.5 / variance);
      const at = gaussian * stride + slotOf(dimension);
      packed[at] = scale;
      packed[at + 4] = -scale * means[gaussian * dimensions + dimension];
      volume *= 2 * Math.PI * variance;
    }
    packed[gaussian * stride] = Math.log(weights[gaussian]) - 0.5 * Math.log(volume);
  }
}

/** Mixtures and one block of frames, in the form that assembly/gaussians.ts reads. */
export class GaussianKernel {
  /** After `evaluate`, the four frames' log likelihoods: of each Gaussian, and of the mixture. */
  readonly components: Float32Array;
  readonly total: Float32Array;
  private readonly routines: Routines;
  private readonly rows: Float32Array;
  private readonly weights: Float32Array;
  private readonly statistics: Float32Array;
  private readonly offsets: Int32Array;
  private readonly quads: number;
  /** The floats in the record of one Gaussian, and in that of its statistics. */
  private readonly stride: number;
  private readonly addresses: Record<
    'rows' | 'statistics' | 'weights' | 'packed' | 'block' | 'components' | 'total',
    number
  >;
  private features: Matrix = newMatrix(0, 0);
  private block: number = -1;
  private window: number = -1;
  private blockAddress: number = 0;

  constructor(
    private readonly mixtures: Mixtures,
    accumulates: boolean = false,
  ) {
    const { dimensions, offsets, weights } = mixtures;
    this.offsets = offsets;
    this.quads = Math.ceil(dimensions / 4);
    this.stride = 4 + 8 * this.quads;
    const largest = offsets
      .subarray(1)
      .reduce((most, end, state) => Math.max(most, end - offsets[state]), 0);
    const { routines, arrays } = createKernel({
      rows: WINDOW_BLOCKS * BLOCK_FRAMES * dimensions,
      block: BLOCK_FRAMES * 4 * this.quads,
      components: BLOCK_FRAMES * largest,
      total: BLOCK_FRAMES,
      weights: BLOCK_FRAMES,
      packed: this.stride * weights.length,
      statistics: accumulates ? this.stride * weights.length : 0,
    });
    pack(mixtures, arrays.packed);
    this.routines = routines;
    this.rows = arrays.rows;
    this.components = arrays.components;
    this.total = arrays.total;
    this.weights = arrays.weights;
    this.statistics = arrays.statistics;
    this.addresses = {
      rows: arrays.rows.byteOffset,
      statistics: arrays.statistics.byteOffset,
      weights: arrays.weights.byteOffset,
      packed: arrays.packed.byteOffset,
      block: arrays.block.byteOffset,
      components: arrays.components.byteOffset,
      total: arrays.total.byteOffset,
    };
  }

  load(features: Matrix): void {
    this.features = features;
    this.block = this.window = -1;
  }

  evaluate(state: number, block: number): void {
    if (block !== this.block) this.seek(block);
    const { addresses, offsets } = this;
    const first = offsets[state];
    this.routines.scoreMixture(
      addresses.packed + 4 * this.stride * first,
      offsets[state + 1] - first,
      addresses.block,
      this.quads,
      addresses.components,
      addresses.total,
    );
  }

  /** Counts the block's frames for a state, with the four weights from `at` on. */
  accumulate(state: number, block: number, weights: Float32Array, at: number, hard: boolean): void {
    const { addresses, offsets } = this;
    this.evaluate(state, block);
    for (let lane = 0; lane < BLOCK_FRAMES; lane++) this.weights[lane] = weights[at + lane];
    this.routines.accumulateMixture(
      addresses.statistics + 4 * this.stride * offsets[state],
      offsets[state + 1] - offsets[state],
      this.blockAddress,
      this.mixtures.dimensions,
      addresses.components,
      addresses.total,
      addresses.weights,
      Number(hard),
    );
  }

  /** For each Gaussian: its count, its sums and its sums of squares. */
  readStatistics(): Float64Array {
    const { dimensions, weights } = this.mixtures;
    const { statistics, stride } = this;
    const width = 1 + 2 * dimensions;
    const result = new Float64Array(weights.length * width);
    for (let gaussian = 0; gaussian < weights.length; gaussian++) {
      if (statistics[gaussian * stride] === 0) continue;
      result[gaussian * width] = statistics[gaussian * stride];
      for (let dimension = 0; dimension < dimensions; dimension++) {
        const from = gaussian * stride + slotOf(dimension);
        result[gaussian * width + 1 + dimension] = statistics[from];
        result[gaussian * width + 1 + dimensions + dimension] = statistics[from + 4];
      }
    }
    return result;
  }

  private seek(block: number): void {
    const { rows, features } = this;
    this.block = block;
    const window = Math.floor(block / WINDOW_BLOCKS);
    if (window !== this.window)
      rows.set(features.values.subarray(window * rows.length, (window + 1) * rows.length));
    this.window = window;
    this.blockAddress =
      this.addresses.rows + 4 * (block % WINDOW_BLOCKS) * BLOCK_FRAMES * features.columns;
    this.routines.interleaveFrames(this.blockAddress, features.columns, this.addresses.block);
  }
}

export class GaussianScorer extends Scorer {
  private readonly kernel: GaussianKernel;

  constructor(mixtures: Mixtures) {
    super(mixtures.offsets.length - 1);
    this.kernel = new GaussianKernel(mixtures);
  }

  protected prepare(features: Matrix): void {
    this.kernel.load(features);
  }

  protected scoreBlock(state: number, block: number): void {
    const { kernel, scores } = this;
    kernel.evaluate(state, block);
    const { total } = kernel;
    for (let lane = 0; lane < 4; lane++) scores[(state << 2) + lane] = total[lane];
  }
}

/** Holds back a block's weights, so that each state is evaluated once for all four frames. */
export class GaussianAccumulator implements Accumulator {
  private readonly kernel: GaussianKernel;
  private readonly weights: Float32Array;
  private readonly isWaiting: Uint8Array;
  private readonly waiting: number[] = [];
  private block: number = -1;

  constructor(
    mixtures: Mixtures,
    private readonly hard: boolean,
  ) {
    this.kernel = new GaussianKernel(mixtures, true);
    this.weights = new Float32Array(BLOCK_FRAMES * mixtures.offsets.length);
    this.isWaiting = new Uint8Array(mixtures.offsets.length);
  }

  load(features: Matrix): void {
    this.flush();
    this.kernel.load(features);
  }

  add(state: number, frame: number, weight: number): void {
    if (frame >> 2 !== this.block) this.flush();
    this.block = frame >> 2;
    if (this.isWaiting[state] === 0) this.waiting.push(state);
    this.isWaiting[state] = 1;
    this.weights[BLOCK_FRAMES * state + (frame & 3)] += weight;
  }

  finish(): Float64Array {
    this.flush();
    return this.kernel.readStatistics();
  }

  private flush(): void {
    const { waiting, weights } = this;
    for (let state = waiting.pop(); state !== undefined; state = waiting.pop()) {
      this.kernel.accumulate(state, this.block, weights, BLOCK_FRAMES * state, this.hard);
      for (let lane = 0; lane < BLOCK_FRAMES; lane++) weights[BLOCK_FRAMES * state + lane] = 0;
      this.isWaiting[state] = 0;
    }
  }
}
