import type { DiscriminativeInfo as Sizes } from '@noisy-channel/schema/order/v1/order';
import { Matrix, type Arena } from './kernel.js';

export type { Sizes };

/** An affine map. Its weights are a row for each input, and then a row of biases. */
export class Layer {
  readonly weights: Matrix;
  readonly biases: Matrix;

  constructor(address: number, inputs: number, outputs: number) {
    this.weights = new Matrix(address, inputs, outputs);
    this.biases = this.weights.slice(inputs, 1);
  }

  apply(inputs: Matrix, arena: Arena): Matrix {
    return this.write(arena.reserve(inputs.rows, this.weights.columns), inputs);
  }

  write(outputs: Matrix, inputs: Matrix): Matrix {
    for (let row = 0; row < outputs.rows; row++) outputs.setRow(row, this.biases.address);
    outputs.addProduct(inputs, this.weights);
    return outputs;
  }
}

export const LAYER_NAMES = [
  'input',
  'recurrent',
  'context',
  'rest',
  'restKey',
  'sentenceKey',
] as const;
export type LayerName = (typeof LAYER_NAMES)[number];

/**
 * A word's embedding is the sum of its features'. A gated recurrent unit (`input`, `recurrent`)
 * reads the words so far into a state, and the next word then wins two contests:
 *
 * - against every word of the sentence and its end, by the state times its `sentenceKey`;
 * - against the words not yet placed, by a context times its `restKey`. The context is made from
 *   the state (`context`) and from those words (`rest`).
 */
export interface Network extends Record<LayerName, Layer> {
  /** The floats of all the layers. The features' embeddings follow them. */
  size: number;
}

/** The layers as they lie in memory from `address`. */
export function networkAt(address: number, sizes: Sizes): Network {
  const { embeddingSize, stateSize, contextSize } = sizes;
  let size = 0;
  const layer = (inputs: number, outputs: number): Layer => {
    const first = address + 4 * size;
    size += (inputs + 1) * outputs;
    return new Layer(first, inputs, outputs);
  };
  return {
    input: layer(embeddingSize, 3 * stateSize),
    recurrent: layer(stateSize, 3 * stateSize),
    context: layer(stateSize, contextSize),
    rest: layer(embeddingSize, contextSize),
    restKey: layer(embeddingSize, contextSize),
    sentenceKey: layer(embeddingSize, stateSize),
    size,
  };
}

/** The sum over the words not yet placed is scaled to keep its size in bags of any length. */
export function restScale(words: number): number {
  return 1 / Math.sqrt(Math.max(words, 1));
}
