export { alignByPosition } from './position';
export { forwardBackward, hmmScratchBytes } from './hmm';
export { fillRows, sumRows } from './rows';
