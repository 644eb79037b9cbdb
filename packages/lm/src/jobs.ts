import type { AnyJob } from '@noisy-channel/core';
import { countBigrams } from './classes/bigram-counts.js';
import { exchangeWords } from './classes/cluster-words.js';
import { countJob } from './train/count-job.js';
import { estimateJob } from './train/estimate-job.js';
import { heldoutJob } from './train/heldout-job.js';
import { surveyJob } from './train/partitioning.js';
import { tallyJob } from './train/tally-job.js';

export const jobs: readonly AnyJob[] = [
  surveyJob,
  countJob,
  tallyJob,
  heldoutJob,
  estimateJob,
  countBigrams,
  exchangeWords,
];
