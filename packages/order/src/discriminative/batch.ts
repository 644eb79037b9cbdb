import { kernel, type Arena, type Matrix } from './kernel.js';
import { restScale, type LayerName, type Network } from './network.js';

/** A sentence to learn from. A negative weight makes its order less likely. */
export interface Example {
  words: ArrayLike<number>;
  weight: number;
}

/** What a batch needs of the network in training. */
export interface Learner {
  readonly arena: Arena;
  readonly network: Network;
  readonly gradients: Network;
  /** Each layer's weights, transposed. */
  readonly transposed: Record<LayerName, Matrix>;
  /** The address of random factors for a row: 0 to drop a value, or more to make up for those. */
  dropout(): number;
}

export const BOUNDARY = -1;

/** Values with their gradients. */
class Flow {
  readonly gradients: Matrix;

  constructor(
    readonly values: Matrix,
    arena: Arena,
  ) {
    this.gradients = arena.zeros(values.rows, values.columns);
  }
}

/**
 * Back-propagation through a few sentences at once. A sentence has a row for its boundary and one
 * for each word. Rows go by position, longest sentence first, so each step is one matrix product.
 */
export class Batch {
  /** Each row's word, or {@link BOUNDARY}. */
  readonly words: number[] = [];
  /** The weighted natural log of the probability of the right answers, in both contests. */
  logLikelihood: number = 0;
  private readonly examples: Example[];
  /** The first row of each position, and the end of the last. */
  private readonly firstRows: number[] = [0];
  private readonly shares: Float64Array;

  constructor(
    private readonly learner: Learner,
    examples: readonly Example[],
  ) {
    this.examples = examples.toSorted((a, b) => b.words.length - a.words.length);
    const longest = this.examples[0].words.length;
    this.shares = new Float64Array(longest + 1);
    for (let position = 0; position <= longest; position++) {
      for (const { words } of this.examples) {
        if (words.length >= position) this.words.push(position ? words[position - 1] : BOUNDARY);
      }
      this.firstRows.push(this.words.length);
    }
  }

  /** Adds to the layers' gradients, and gives those of the rows' embeddings, which it spoils. */
  learn(embeddings: Matrix): Matrix {
    const { arena, network } = this.learner;
    const embedded = new Flow(embeddings, arena);
    const undrop = this.drop(embedded);
    const gates = network.input.apply(embeddings, arena);
    const recurrent = arena.reserve(gates.rows, gates.columns);
    const previous = arena.zeros(gates.rows, gates.columns / 3);
    const states = new Flow(arena.reserve(previous.rows, previous.columns), arena);
    this.read(gates, recurrent, previous, states.values);

    const undropStates = this.drop(states);
    this.contestSentence(states, embedded);
    this.contestRest(states, embedded);
    undropStates();

    this.readBackward(gates, recurrent, previous, states.gradients);
    this.addGradients('recurrent', previous, recurrent);
    this.backward('input', embedded, gates);
    undrop();
    return embedded.gradients;
  }

  private at(position: number, matrix: Matrix): Matrix {
    const { firstRows } = this;
    return matrix.slice(firstRows[position], firstRows[position + 1] - firstRows[position]);
  }

  private read(gates: Matrix, recurrent: Matrix, previous: Matrix, states: Matrix): void {
    for (let position = 0; position + 1 < this.firstRows.length; position++) {
      const [own, fed, old, next] = [gates, recurrent, previous, states].map((matrix) =>
        this.at(position, matrix),
      );
      if (position > 0)
        kernel.addScaled(old.address, this.at(position - 1, states).address, 1, old.size);
      this.learner.network.recurrent.write(fed, old);
      kernel.gate(own.address, fed.address, old.address, next.address, old.rows, old.columns);
    }
  }

  private readBackward(gates: Matrix, recurrent: Matrix, previous: Matrix, byState: Matrix): void {
    const { arena, transposed } = this.learner;
    for (let position = this.firstRows.length - 2; position >= 0; position--) {
      const [own, fed, old, byNext] = [gates, recurrent, previous, byState].map((matrix) =>
        this.at(position, matrix),
      );
      const { rows, columns } = old;
      const byOld =
        position > 0
          ? byState.slice(this.firstRows[position - 1], rows)
          : arena.zeros(rows, columns);
      kernel.gateBackward(
        own.address,
        fed.address,
        old.address,
        byNext.address,
        byOld.address,
        rows,
        columns,
      );
      if (position > 0) byOld.addProduct(fed, transposed.recurrent);
    }
  }

  private contestSentence(states: Flow, embedded: Flow): void {
    const keys = this.forward('sentenceKey', embedded);
    this.examples.forEach(({ words: { length } }, example) => {
      for (let position = 0; position <= length; position++) {
        this.contest(states, keys, example, position, 0);
      }
    });
    this.backward('sentenceKey', embedded, keys.gradients);
  }

  private contestRest(states: Flow, embedded: Flow): void {
    const keys = this.forward('restKey', embedded);
    const rest = this.forward('rest', embedded);
    const contexts = this.forward('context', states);
    this.addRest(contexts.values, rest.values);
    kernel.rectify(contexts.values.address, contexts.values.size);
    this.examples.forEach(({ words: { length } }, example) => {
      for (let position = 0; position < length - 1; position++) {
        this.contest(contexts, keys, example, position, position + 1);
      }
    });
    kernel.rectifyBackward(
      contexts.gradients.address,
      contexts.values.address,
      contexts.values.size,
    );
    this.addRestBackward(contexts.gradients, rest.gradients);
    this.backward('context', states, contexts.gradients);
    this.backward('rest', embedded, rest.gradients);
    this.backward('restKey', embedded, keys.gradients);
  }

  /** The word after `position` competes with the sentence's rows from position `first` on. */
  private contest(
    queries: Flow,
    keys: Flow,
    example: number,
    position: number,
    first: number,
  ): void {
    const { firstRows, shares, words } = this;
    const { words: sentence, weight } = this.examples[example];
    const answer = position < sentence.length ? sentence[position] : BOUNDARY;
    const row = firstRows[position] + example;
    const query = queries.values.row(row);
    let best = -Infinity;
    for (let rival = first; rival <= sentence.length; rival++) {
      shares[rival] = keys.values.dotRow(firstRows[rival] + example, query);
      if (shares[rival] > best) best = shares[rival];
    }
    let [all, right] = [0, 0];
    for (let rival = first; rival <= sentence.length; rival++) {
      all += shares[rival] = Math.exp(shares[rival] - best) + 1e-30;
      if (words[firstRows[rival] + example] === answer) right += shares[rival];
    }
    this.logLikelihood += weight * Math.log(right / all);
    for (let rival = first; rival <= sentence.length; rival++) {
      const key = firstRows[rival] + example;
      const slope = weight * shares[rival] * ((words[key] === answer ? 1 / right : 0) - 1 / all);
      if (Math.abs(slope) < 1e-5) continue;
      queries.gradients.addToRow(row, keys.values.row(key), slope);
      keys.gradients.addToRow(key, query, slope);
    }
  }

  private addRest(contexts: Matrix, rest: Matrix): void {
    const { firstRows } = this;
    const sums = this.learner.arena.zeros(this.examples.length, rest.columns);
    this.examples.forEach(({ words: { length } }, example) => {
      for (let position = length - 1; position >= 0; position--) {
        sums.addToRow(example, rest.row(firstRows[position + 1] + example));
        contexts.addToRow(
          firstRows[position] + example,
          sums.row(example),
          restScale(length - position),
        );
      }
    });
  }

  private addRestBackward(byContext: Matrix, byRest: Matrix): void {
    const { firstRows } = this;
    const sums = this.learner.arena.zeros(this.examples.length, byRest.columns);
    this.examples.forEach(({ words: { length } }, example) => {
      for (let position = 0; position < length; position++) {
        sums.addToRow(
          example,
          byContext.row(firstRows[position] + example),
          restScale(length - position),
        );
        byRest.addToRow(firstRows[position + 1] + example, sums.row(example));
      }
    });
  }

  /** Drops values at random, and gives what does the same to their gradients. */
  private drop({ values, gradients }: Flow): () => void {
    const masks = this.words.map(() => this.learner.dropout());
    const apply = (matrix: Matrix): void => {
      masks.forEach((mask, row) => kernel.mask(matrix.row(row), mask, matrix.columns));
    };
    apply(values);
    return () => {
      apply(gradients);
    };
  }

  private forward(name: LayerName, inputs: Flow): Flow {
    const { arena, network } = this.learner;
    return new Flow(network[name].apply(inputs.values, arena), arena);
  }

  private backward(name: LayerName, inputs: Flow, byOutput: Matrix): void {
    this.addGradients(name, inputs.values, byOutput);
    inputs.gradients.addProduct(byOutput, this.learner.transposed[name]);
  }

  private addGradients(name: LayerName, inputs: Matrix, byOutput: Matrix): void {
    const { weights, biases } = this.learner.gradients[name];
    weights.addTransposedProduct(inputs, byOutput);
    for (let row = 0; row < byOutput.rows; row++) biases.addToRow(0, byOutput.row(row));
  }
}
