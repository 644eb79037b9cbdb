import type { AnyJob } from '@noisy-channel/core';
import { learnNetwork } from './discriminative/learn-job.js';
import { tuneWeights } from './tune.js';

export const jobs: readonly AnyJob[] = [learnNetwork, tuneWeights];
