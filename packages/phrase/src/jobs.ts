import type { AnyJob } from '@noisy-channel/core';
import { nbestJob } from './tuning/nbest-job.js';
import { countJob } from './training/count-job.js';
import { scoreJob } from './training/score-job.js';
import { wordLinksJob } from './training/word-links.js';

export const jobs: readonly AnyJob[] = [countJob, nbestJob, scoreJob, wordLinksJob];
