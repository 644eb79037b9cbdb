import { likeliest, type Description } from './descriptions.js';
import type { Supertag } from './supertag.js';
import { kernelVectors, type SparseVector } from './tree-kernel.js';

const MAX_PASSES = 12;
/** A word is compared by this many of its supertags, and its rarest add little but time. */
const MOST_SUPERTAGS = 24;

/** Adds a multiple of one row of a matrix to a row of another. */
function addRow(
  to: Float64Array,
  toRow: number,
  from: Float64Array,
  fromRow: number,
  scale: number,
  width: number,
): void {
  for (let at = 0; at < width; at++) to[toRow * width + at] += scale * from[fromRow * width + at];
}

/**
 * Spherical k-means in the tree kernel's space, where a word is the mean of its supertags'
 * vectors. A pass works out each supertag's likeness to each centre once, for all the words.
 */
class KernelMeans {
  private readonly words: SparseVector[];
  private readonly trees: SparseVector[];
  private readonly featureCount: number;

  constructor(descriptions: readonly Description[], supertags: readonly Supertag[]) {
    this.words = descriptions.map((description) => {
      const kept = likeliest(description, MOST_SUPERTAGS);
      return { features: [...kept.keys()], values: [...kept.values()] };
    });
    ({ vectors: this.trees, size: this.featureCount } = kernelVectors(
      supertags.map(({ tree }) => tree),
    ));
  }

  /** Gives each word the class with the nearest centre. Words of weight 0 do not shape centres. */
  reassign(classOf: Int32Array, weights: Float64Array, classes: number): Int32Array {
    const likeness = this.likenessTo(this.centres(classOf, weights, classes), classes);
    const sums = new Float64Array(classes);
    return Int32Array.from(this.words, ({ features, values }) => {
      sums.fill(0);
      features.forEach((supertag, at) => {
        addRow(sums, 0, likeness, supertag, values[at], classes);
      });
      let best = 0;
      for (let id = 1; id < classes; id++) if (sums[id] > sums[best]) best = id;
      return best;
    });
  }

  /** A row for each fragment, and a column for each class. */
  private centres(classOf: Int32Array, weights: Float64Array, classes: number): Float64Array {
    const shares = new Float64Array(this.trees.length * classes);
    this.words.forEach(({ features, values }, word) => {
      features.forEach(
        (supertag, at) =>
          (shares[supertag * classes + classOf[word]] += weights[word] * values[at]),
      );
    });
    const centres = new Float64Array(this.featureCount * classes);
    this.trees.forEach(({ features, values }, supertag) => {
      features.forEach((feature, at) => {
        addRow(centres, feature, shares, supertag, values[at], classes);
      });
    });
    return centres;
  }

  /** A row for each supertag: its cosine with each centre. */
  private likenessTo(centres: Float64Array, classes: number): Float64Array {
    const squares = new Float64Array(classes).fill(Number.MIN_VALUE);
    for (let at = 0; at < centres.length; at++) squares[at % classes] += centres[at] ** 2;
    const likeness = new Float64Array(this.trees.length * classes);
    this.trees.forEach(({ features, values }, supertag) => {
      features.forEach((feature, at) => {
        addRow(likeness, supertag, centres, feature, values[at], classes);
      });
    });
    return likeness.map((product, at) => product / Math.sqrt(squares[at % classes]));
  }
}

/** Clusters tokens by the tree-kernel features of their supertags. `counts` are the words'. */
export function kernelClasses(
  descriptions: readonly Description[],
  supertags: readonly Supertag[],
  counts: Float64Array,
  classes: number,
): Int32Array {
  const means = new KernelMeans(descriptions, supertags);
  // The most frequent words are the first centres.
  const seeds = [...counts.keys()].sort((a, b) => counts[b] - counts[a] || a - b).slice(0, classes);
  let classOf: Int32Array = new Int32Array(descriptions.length);
  const weights = new Float64Array(descriptions.length);
  seeds.forEach((word, id) => {
    classOf[word] = id;
    weights[word] = 1;
  });
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    classOf = means.reassign(classOf, weights, seeds.length);
    weights.set(counts);
  }
  return classOf;
}
