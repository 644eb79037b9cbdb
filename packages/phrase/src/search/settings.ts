import { NoisyError } from '@noisy-channel/core';
import { checkWholeNumber } from '../check-option.js';
import type { Constraints } from './translation.js';

export const SEARCHES = ['beam', 'coarse-to-fine', 'astar'] as const;
export type Search = (typeof SEARCHES)[number];

export const DEFAULT_SEARCH: Search = 'coarse-to-fine';
export const DEFAULT_BEAM = 400;
export const DEFAULT_BUDGET = 2_000_000;

export const MAX_WORDS = 10_000;
export const MAX_NBEST = 10_000;
export const MAX_BEAM = 100_000;
/** The most that a line's words times the beam, or times the n-best size, may come to. */
export const MAX_HYPOTHESES = 10_000_000;

/** The most that a line's words times the distortion limit may come to: 500 words without one. */
const MAX_REACH = 250_000;

export interface SearchOptions {
  search?: Search;
  /** How many distinct translations to give, at most. The default is 1. */
  nbest?: number;
  /** The most hypotheses to score for each source word. `Infinity` prunes nothing. */
  beam?: number;
  /** The most arcs that A* may keep before it settles for a bound. */
  budget?: number;
}

export interface TranslateOptions extends SearchOptions, Constraints {
  /** Polled every few milliseconds. Once it is true, what has been found so far is returned. */
  shouldStop?: () => boolean;
}

/** Throws if an option is out of range. `translate` does this too; call it to fail early. */
export function checkSearchOptions({ search, nbest, beam, budget }: SearchOptions): void {
  if (search !== undefined && !SEARCHES.includes(search)) {
    const problem = `there is no search called "${search}". Choose from ${SEARCHES.join(', ')}.`;
    throw new NoisyError('bad-option', problem);
  }
  if (nbest !== undefined) checkWholeNumber('nbest', nbest, 1, MAX_NBEST);
  if (beam !== undefined && beam !== Infinity) checkWholeNumber('beam', beam, 1, MAX_BEAM);
  if (budget !== undefined) checkWholeNumber('budget', budget, 1, MAX_HYPOTHESES);
}

export type Settings = Required<SearchOptions & Pick<TranslateOptions, 'shouldStop'>>;

const NEVER = (): boolean => false;

/** The options for a line of so many words, checked and complete. */
export function settle(words: number, options: TranslateOptions): Settings {
  checkSearchOptions(options);
  const { search = DEFAULT_SEARCH, nbest = 1, beam = DEFAULT_BEAM } = options;
  const { budget = DEFAULT_BUDGET, shouldStop = NEVER } = options;
  if (words > MAX_WORDS) {
    const problem = `${words} words are more than the ${MAX_WORDS} that one line may have.`;
    throw new NoisyError('limit', `${problem} Split it into sentences.`);
  }
  if (words * Math.max(nbest, beam === Infinity ? 0 : beam) > MAX_HYPOTHESES) {
    const most = Math.floor(MAX_HYPOTHESES / words);
    const problem = `for a line of ${words} words, beam and nbest may be at most ${most}.`;
    throw new NoisyError('limit', `${problem} Lower them, or split the line into sentences.`);
  }
  return { search, nbest, beam, budget, shouldStop };
}

export function checkReach(words: number, reach: number): void {
  if (words * reach > MAX_REACH) {
    const problem = `${words} words are too many to reorder by up to ${reach} places.`;
    throw new NoisyError('limit', `${problem} Split the line, or lower the distortion limit.`);
  }
}

export function searchTooLarge(): NoisyError {
  const problem = `the search has outgrown ${MAX_HYPOTHESES} hypotheses.`;
  return new NoisyError('limit', `${problem} Lower the beam, or split the line into sentences.`);
}
