import { NoisyError } from '@noisy-channel/core';
import type { SpeechModel } from '../model/speech-model.js';

export const SEARCHES = ['beam', 'coarse-to-fine', 'astar'] as const;
export type Search = (typeof SEARCHES)[number];

export const MAX_NBEST = 10_000;

export interface SearchOptions {
  /** `coarse-to-fine` by default. */
  search?: Search;
  /** How far below a frame's best score, in nats, a path may fall. By default 130 or more. */
  beam?: number;
  /** About how many phone HMMs may be in the beam. With this and `beam` infinite, nothing is lost. */
  maxActive?: number;
  /** How far below the best a whole path may score and still be rescored or written out. */
  latticeBeam?: number;
  /** By default the model's own, like `wordPenalty`. */
  lmWeight?: number;
  wordPenalty?: number;
  /** How many different word sequences to give. The default is 1. */
  nbest?: number;
  /** Whether to give the lattices too. */
  lattices?: boolean;
  /** Gives no word times or confidences, and so need not keep the best path's rivals. */
  textOnly?: boolean;
  /** Polled every few frames. Once it is true, the result holds only what was finished. */
  shouldStop?: () => boolean;
}

export type SearchSettings = Required<Omit<SearchOptions, 'shouldStop'>> &
  Pick<SearchOptions, 'shouldStop'>;

export const DEFAULT_SEARCH = {
  search: 'coarse-to-fine',
  /** The least. A large vocabulary gets more. */
  beam: 130,
  maxActive: 3000,
  latticeBeam: 80,
  nbest: 1,
} as const;

/** A word must outlast its language model cost, which grows with the vocabulary. */
function defaultBeam(lmWeight: number, words: number): number {
  return Math.max(DEFAULT_SEARCH.beam, lmWeight * Math.log(words));
}

function check(isValid: boolean, problem: string): void {
  if (!isValid) throw new NoisyError('bad-option', problem);
}

export function settingsOf(
  options: SearchOptions,
  model: Pick<SpeechModel, 'lmWeight' | 'wordPenalty' | 'languageModel'>,
): SearchSettings {
  const {
    search = DEFAULT_SEARCH.search,
    maxActive = DEFAULT_SEARCH.maxActive,
    latticeBeam = DEFAULT_SEARCH.latticeBeam,
    nbest = DEFAULT_SEARCH.nbest,
    lmWeight = model.lmWeight,
    wordPenalty = model.wordPenalty,
    beam = defaultBeam(lmWeight, model.languageModel.vocabulary.size),
    lattices = false,
    textOnly = false,
    shouldStop,
  } = options;
  check(SEARCHES.includes(search), `the search must be one of ${SEARCHES.join(', ')}.`);
  check(maxActive >= 1, 'at least 1 phone must be active.');
  check(latticeBeam >= 0, 'the lattice beam must be at least 0.');
  check(
    Number.isInteger(nbest) && nbest >= 1 && nbest <= MAX_NBEST,
    `n-best must be a whole number from 1 to ${MAX_NBEST}.`,
  );
  check(lmWeight > 0 && lmWeight < Infinity, 'the language model weight must be a number above 0.');
  check(beam > 0, 'the beam must be above 0.');
  check(Number.isFinite(wordPenalty), 'the word penalty must be a number.');
  return {
    search,
    beam,
    maxActive,
    latticeBeam,
    nbest,
    lmWeight,
    wordPenalty,
    lattices,
    textOnly,
    shouldStop,
  };
}
