import type { AnyJob } from '@noisy-channel/core';

/** A worker runs only these packages' jobs, and loads only the package that it needs. */
const PACKAGES: Record<string, (() => Promise<{ jobs: readonly AnyJob[] }>) | undefined> = {
  align: () => import('@noisy-channel/align/jobs'),
  asr: () => import('@noisy-channel/asr/jobs'),
  lm: () => import('@noisy-channel/lm/jobs'),
  order: () => import('@noisy-channel/order/jobs'),
  phrase: () => import('@noisy-channel/phrase/jobs'),
};

export async function findJob(name: string): Promise<AnyJob> {
  const job = (await PACKAGES[name.split('/')[0]]?.())?.jobs.find((job) => job.name === name);
  if (!job) throw new Error(`no package exports a job called ${name}`);
  return job;
}
