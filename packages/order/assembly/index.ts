export { gate, gateBackward } from './gates';
export { multiply, transpose } from './matrices';
export { adam, addScaled, dot, mask, rectify, rectifyBackward, setScaled } from './vectors';
export { logSoftmax } from './softmax';
