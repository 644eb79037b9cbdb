import type { AnyJob } from '@noisy-channel/core';
import { countBigrams } from './classes/bigram-counts.js';
import { exchangeWords } from './classes/cluster-words.js';

export const jobs: readonly AnyJob[] = [countBigrams, exchangeWords];
