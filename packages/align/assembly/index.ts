export { agree, startAgreement } from './agreement';
export { alignByPosition } from './position';
export { forwardBackward, hmmScratchBytes } from './hmm';
export { fillRows } from './rows';
