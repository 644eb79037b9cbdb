import type { AnyJob } from '@noisy-channel/core';
import { linkingJob } from './linking-job.js';
import { trainingJob } from './training-job.js';

export const jobs: readonly AnyJob[] = [trainingJob, linkingJob];
