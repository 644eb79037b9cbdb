import { NoisyError } from '@noisy-channel/core';

export const SEARCHES = ['beam', 'coarse-to-fine', 'astar'] as const;
export type Search = (typeof SEARCHES)[number];

export const DEFAULT_BEAM = 64;
export const MAX_BEAM = 10_000;
export const MAX_NBEST = 1000;

export interface OrderOptions {
  /** `beam` by default. `astar` proves its answer for short bags, and else gives the beam's. */
  search?: Search;
  /** How many unfinished orders of each length to keep. */
  beam?: number;
  /** How many distinct orders to give at most. The default is 1. */
  nbest?: number;
  /** Polled often. Once it is true, the search hurries to an answer. */
  shouldStop?: () => boolean;
}

export type SearchSettings = Required<Omit<OrderOptions, 'shouldStop'>> & OrderOptions;

/** Checks the options and fills in their defaults. */
export function searchSettings(options: OrderOptions): SearchSettings {
  const { search = 'beam', beam = DEFAULT_BEAM, nbest = 1, shouldStop } = options;
  if (!SEARCHES.includes(search)) {
    throw new NoisyError('bad-option', `the search must be one of ${SEARCHES.join(', ')}.`);
  }
  checkWhole('the beam', beam, 1, MAX_BEAM);
  checkWhole('the number of orders', nbest, 1, MAX_NBEST);
  return { search, beam, nbest, shouldStop };
}

export function checkWhole(what: string, value: number, least: number, most: number): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw new NoisyError('bad-option', `${what} must be a whole number from ${least} to ${most}.`);
}
