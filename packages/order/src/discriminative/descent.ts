import type { Random } from '@noisy-channel/core';
import type { Sentences } from '@noisy-channel/corpus';
import { Batch, BOUNDARY, type Example, type Learner } from './batch.js';
import { Arena, kernel, Matrix } from './kernel.js';
import { LAYER_NAMES, networkAt, type LayerName, type Network, type Sizes } from './network.js';
import { BOUNDARY_FEATURE } from './word-features.js';

const WEIGHT_DECAY = 0.05;
/** An embedding is seldom touched, so it takes longer steps. */
const EMBEDDING_RATE = 2;
const MASK_POOL = 2 ** 14;

/** What a descent learns from, besides the sentences. All of it is plain data. */
export interface Setting {
  sizes: Sizes;
  /** Two lists of features for each word: as it is, and passing as unseen. */
  featureLists: Sentences;
  /** How often each word passes as unseen. */
  unseenRates: Float32Array;
  /** The share of embeddings' and states' values that are dropped. */
  dropoutRate: number;
}

/** Stochastic gradient steps on a copy of the weights in the kernel's memory. */
export class Descent implements Learner {
  readonly arena: Arena = new Arena();
  readonly network: Network;
  readonly gradients: Network;
  readonly transposed: Record<LayerName, Matrix>;
  readonly weights: Matrix;
  /** The gradients of all the weights, summed since the last step. */
  readonly slopes: Matrix;
  /** Adam's two running averages of the slopes, a row each. */
  readonly moments: Matrix;
  private readonly masks: Matrix;
  private readonly touched: Set<number> = new Set();

  constructor(
    private readonly setting: Setting,
    weights: Float32Array,
    private readonly random: Random,
  ) {
    const { arena } = this;
    const { sizes, dropoutRate } = setting;
    this.weights = arena.holding(weights);
    this.slopes = arena.zeros(1, weights.length);
    this.moments = arena.zeros(2, weights.length);
    this.network = networkAt(this.weights.address, sizes);
    this.gradients = networkAt(this.slopes.address, sizes);
    const transposed = LAYER_NAMES.map((name) => {
      const { rows, columns } = this.network[name].weights;
      return [name, arena.zeros(columns, rows)];
    });
    this.transposed = Object.fromEntries(transposed) as Record<LayerName, Matrix>;
    const masks = new Float32Array(MASK_POOL + Math.max(sizes.embeddingSize, sizes.stateSize));
    this.masks = arena.holding(
      masks.map(() => (random.next() < dropoutRate ? 0 : 1 / (1 - dropoutRate))),
    );
  }

  dropout(): number {
    return this.masks.address + 4 * this.random.below(MASK_POOL);
  }

  /** Adds the examples' gradients to the slopes, and gives their log-likelihood. */
  learn(examples: readonly Example[]): number {
    const { arena, setting } = this;
    const top = arena.top;
    for (const name of LAYER_NAMES) {
      const { address, rows, columns } = this.network[name].weights;
      kernel.transpose(this.transposed[name].address, address, rows, columns);
    }
    const batch = new Batch(this, examples);
    const lists = batch.words.map((word) => this.chooseFeatures(word));
    const [table, tableSlopes] = [this.weights, this.slopes].map((all) => this.embeddingsIn(all));
    const embeddings = arena.zeros(lists.length, setting.sizes.embeddingSize);
    this.forEachFeature(lists, (row, feature) => {
      embeddings.addToRow(row, table.row(feature));
    });
    const byEmbedding = batch.learn(embeddings);
    this.forEachFeature(lists, (row, feature) => {
      tableSlopes.addToRow(feature, byEmbedding.row(row));
      this.touched.add(feature);
    });
    arena.top = top;
    return batch.logLikelihood;
  }

  step(rate: number): void {
    const { embeddingSize } = this.setting.sizes;
    this.adjust(0, this.network.size, rate, WEIGHT_DECAY);
    for (const feature of this.touched) {
      const first = this.network.size + feature * embeddingSize;
      this.adjust(first, embeddingSize, EMBEDDING_RATE * rate, WEIGHT_DECAY);
    }
    this.touched.clear();
  }

  private adjust(first: number, length: number, rate: number, decay: number): void {
    const { weights, slopes, moments } = this;
    const at = 4 * first;
    kernel.adam(
      weights.address + at,
      slopes.address + at,
      moments.row(0) + at,
      moments.row(1) + at,
      length,
      rate,
      decay,
    );
  }

  private embeddingsIn(all: Matrix): Matrix {
    const { size } = this.network;
    const { embeddingSize } = this.setting.sizes;
    return new Matrix(all.address + 4 * size, (all.size - size) / embeddingSize, embeddingSize);
  }

  private chooseFeatures(word: number): number {
    if (word === BOUNDARY) return BOUNDARY;
    return 2 * word + Number(this.random.next() < this.setting.unseenRates[word]);
  }

  private forEachFeature(lists: number[], visit: (row: number, feature: number) => void): void {
    const { tokens, offsets } = this.setting.featureLists;
    lists.forEach((list, row) => {
      if (list === BOUNDARY) visit(row, BOUNDARY_FEATURE);
      else for (let at = offsets[list]; at < offsets[list + 1]; at++) visit(row, tokens[at]);
    });
  }
}
