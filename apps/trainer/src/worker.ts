import {
  byteSize,
  performTask,
  share,
  toOutcome,
  type Outcome,
  type Task,
} from '@noisy-channel/core';
import { findJob } from './built-in-jobs.js';
import { noteSharedGarbage } from './shared-garbage.js';

export interface WorkerRequest {
  job: string;
  task: Task;
}

let lastTaskBytes = 0;

export default async function work({ job, task }: WorkerRequest): Promise<Outcome<unknown>> {
  noteSharedGarbage(lastTaskBytes);
  const found = await findJob(job);
  // Shared rather than transferred: after one transfer, V8 checks every array access of the thread.
  const outcome = await toOutcome(() => share(performTask(found, task)));
  lastTaskBytes = byteSize([{ ...task, parameters: undefined }, outcome]);
  return outcome;
}
