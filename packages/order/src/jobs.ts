import type { AnyJob } from '@noisy-channel/core';

export const jobs: readonly AnyJob[] = [];
