/** The entries of one level, as smoothing sees them. Probabilities here are not logarithms. */
export interface Distributions {
  /** How often each entry occurs. The model keeps those above `threshold`. */
  counts: Int32Array;
  threshold: number;
  /** The counts to smooth, which only Kneser-Ney adjusts. */
  adjusted: Int32Array;
  /** Each entry's probability after the context without its oldest word. */
  shorter: Float64Array;
  /** Where the results go. */
  probabilities: Float64Array;
}

/**
 * Sets the probabilities of the kept entries from `from` up to `to`, which follow one context, and
 * returns the factor by which every other word's shorter probability is scaled there.
 * @param longest Whether no longer context is ever seen: it has the model's full length, or starts
 *   the sentence.
 */
export type Smoother = (level: Distributions, from: number, to: number, longest: boolean) => number;

export function sumOf(counts: Int32Array, from: number, to: number): number {
  let sum = 0;
  for (let entry = from; entry < to; entry++) sum += counts[entry];
  return sum;
}
