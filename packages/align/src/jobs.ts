import type { AnyJob } from '@noisy-channel/core';
import { linkingJob } from './jobs/linking-job.js';
import { scoringJob } from './jobs/scoring-job.js';
import { trainingJob } from './jobs/training-job.js';

export const jobs: readonly AnyJob[] = [trainingJob, linkingJob, scoringJob];
