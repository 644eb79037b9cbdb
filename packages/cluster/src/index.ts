export type { Batch, Range } from './contract.js';
export { Scheduler, type SchedulerOptions, type Slots } from './scheduler.js';
