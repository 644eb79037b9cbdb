import type { AnyJob } from '@noisy-channel/core';
import { transcribeJob } from './recognize/transcribe-job.js';
import { codebookJob } from './train/codebook-job.js';
import { featuresJob } from './train/features-job.js';
import { latticeJob } from './train/mmi/lattice-job.js';
import { mmiJob } from './train/mmi/mmi-job.js';
import { scatterJob, windowsJob } from './train/projection.js';
import { judgeJob } from './train/recipe/judge.js';
import { reestimateJob } from './train/reestimate-job.js';
import { speakersJob } from './train/speakers-job.js';
import { contextJob } from './train/tree/context-job.js';

export const jobs: readonly AnyJob[] = [
  featuresJob,
  codebookJob,
  reestimateJob,
  contextJob,
  windowsJob,
  scatterJob,
  speakersJob,
  latticeJob,
  mmiJob,
  judgeJob,
  transcribeJob,
];
