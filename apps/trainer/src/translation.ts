// A separate entry point, so that other training does not load the translation packages.
export {
  ADDITIONS,
  MAX_DEV_PAIRS,
  MAX_SYSTEM_ORDER,
  SYSTEM_DEFAULTS,
  type Addition,
  type SystemOptions,
} from './translation/options.js';
export { trainSystem } from './translation/train-system.js';
export { tuneOnText } from './translation/tune-record.js';
