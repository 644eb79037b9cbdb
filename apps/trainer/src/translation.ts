// A separate entry point, so that other training does not load the translation packages.
export { SYSTEM_DEFAULTS, trainSystem, type SystemOptions } from './translation/train-system.js';
