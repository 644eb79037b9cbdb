export { gate, gateBackward } from './gates';
export { multiply, transpose } from './matrices';
export { adam, addScaled, clear, dot, mask, rectify, rectifyBackward } from './vectors';
