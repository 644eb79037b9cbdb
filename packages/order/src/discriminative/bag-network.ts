import { Vocabulary } from '@noisy-channel/corpus';
import { arrayOf, messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { DiscriminativeInfo } from '@noisy-channel/schema/order/v1/order';
import type { Bag } from '../bag.js';
import { Arena, kernel, type Matrix } from './kernel.js';
import { networkAt, type Layer, type Network, type Sizes } from './network.js';
import { BOUNDARY_FEATURE, featuresOf } from './word-features.js';

/** A network in the kernel's memory, with all that depends on a bag's words but not their order. */
export class BagNetwork {
  readonly sizes: Sizes;
  arena!: Arena;
  network!: Network;
  /** A row for each entry, and then the boundary. */
  inputs!: Matrix;
  restParts!: Matrix;
  /** A column for each of those, and more to make a multiple of eight. */
  sentenceKeys!: Matrix;
  restKeys!: Matrix;
  private readonly weights: Float32Array;
  private readonly features: Vocabulary;
  private readonly classOf: Int32Array | undefined;

  constructor(part: ModelPart) {
    this.sizes = messageOf(part, DiscriminativeInfo);
    this.weights = arrayOf(part, 'weights', Float32Array);
    this.features = Vocabulary.fromPart(partOf(part, 'features'));
    if ('classOf' in part.arrays) this.classOf = arrayOf(part, 'classOf', Int32Array);
  }

  begin(bag: Bag): void {
    // Other models share the kernel's memory, and copying the layers in costs next to nothing.
    const arena = (this.arena = new Arena());
    const layers = arena.holding(this.weights.subarray(0, networkAt(0, this.sizes).size));
    const network = (this.network = networkAt(layers.address, this.sizes));
    const embeddings = this.embed(bag);
    this.inputs = network.input.apply(embeddings, arena);
    this.restParts = network.rest.apply(embeddings, arena);
    this.sentenceKeys = this.keysOf(network.sentenceKey, embeddings);
    this.restKeys = this.keysOf(network.restKey, embeddings);
  }

  private embed({ entries }: Bag): Matrix {
    const { weights, network } = this;
    const size = this.sizes.embeddingSize;
    const lists = entries.map(({ text, taggedToken }) =>
      featuresOf(this.features, text, this.classOf?.[taggedToken]),
    );
    const embeddings = this.arena.zeros(8 * Math.ceil((entries.length + 1) / 8), size);
    const { values } = embeddings;
    [...lists, [BOUNDARY_FEATURE]].forEach((features, row) => {
      for (const feature of features) {
        const first = network.size + feature * size;
        for (let at = 0; at < size; at++) values[row * size + at] += weights[first + at];
      }
    });
    return embeddings;
  }

  private keysOf(layer: Layer, embeddings: Matrix): Matrix {
    const { address, rows, columns } = layer.apply(embeddings, this.arena);
    const keys = this.arena.reserve(columns, rows);
    kernel.transpose(keys.address, address, rows, columns);
    return keys;
  }
}
