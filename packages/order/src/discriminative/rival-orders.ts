import type { Vocabulary } from '@noisy-channel/corpus';
import type { Orderer } from '../orderer.js';
import { softmax } from '../softmax.js';
import type { Example } from './batch.js';

const SEARCH = { beam: 6, nbest: 3 };
/** The local objective stays on, at this weight, so that the contests remain probabilities. */
const LOCAL_WEIGHT = 3;
const SHARPNESS = 0.5;
/** A rival with less of the probability is not worth its time. */
const LEAST_SHARE = 0.05;

/**
 * Training through the beam (Andor et al. 2016): the right order competes, as a whole, with the
 * orders that the search prefers. The examples' weights give the gradient of its log probability.
 */
export function withRivalOrders(
  sentence: Int32Array,
  orderer: Orderer,
  vocabulary: Vocabulary,
): Example[] {
  const words = Array.from(sentence, (id) => vocabulary.word(id));
  const rivals = orderer
    .order(words, SEARCH)
    .filter((rival) => rival.words.some((word, at) => word !== words[at]));
  const shares = softmax([...rivals, orderer.score(words)].map(({ score }) => SHARPNESS * score));
  const examples = rivals
    .map((rival, at) => ({
      words: rival.words.map((word) => vocabulary.idOf(word)),
      weight: -shares[at],
    }))
    .filter(({ weight }) => weight < -LEAST_SHARE);
  const weight = examples.reduce((sum, rival) => sum - rival.weight, LOCAL_WEIGHT);
  return [{ words: sentence, weight }, ...examples];
}
