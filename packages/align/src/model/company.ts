import type { Sentences } from '@noisy-channel/corpus';
import type { WordForms } from './word-forms.js';

// A word's company is how common the words around it are, as a mean log count less the corpus's.
// Rare words of the corpus's language stand among common ones; words of a stray language do not.
// So company exposes wrong-language text even to a model that has learnt to translate it.

const SMOOTHING = 3;

/** Adds, for each token, its sentence's mean without it. */
export function countCompany(
  { tokens, offsets }: Sentences,
  { frequency, meanLogCount }: WordForms,
  sums: Float32Array,
): void {
  const commonness = frequency.map((count) => Math.log(Math.max(count, 1)) - meanLogCount);
  for (let sentence = 0; sentence + 1 < offsets.length; sentence++) {
    const [start, end] = [offsets[sentence], offsets[sentence + 1]];
    let total = 0;
    for (let token = start; token < end; token++) total += commonness[tokens[token]];
    for (let token = start; token < end; token++) {
      sums[tokens[token]] += (total - commonness[tokens[token]]) / Math.max(end - start - 1, 1);
    }
  }
}

export function estimateCompany(sums: Float32Array, { frequency }: WordForms): Float32Array {
  return sums.map((total, word) => total / (frequency[word] + SMOOTHING));
}
