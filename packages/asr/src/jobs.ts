import type { AnyJob } from '@noisy-channel/core';
import { transcribeJob } from './recognize/transcribe-job.js';
import { codebookJob } from './train/codebook-job.js';
import { featuresJob } from './train/features-job.js';
import { reestimateJob } from './train/reestimate-job.js';
import { contextJob } from './train/tree/context-job.js';

export const jobs: readonly AnyJob[] = [
  featuresJob,
  codebookJob,
  reestimateJob,
  contextJob,
  transcribeJob,
];
