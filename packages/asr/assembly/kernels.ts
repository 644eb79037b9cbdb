// The kernels allocate nothing: every usize is the address of floats that src/math/kernel.ts laid out.
export { accumulateMixture, interleaveFrames, scoreMixture } from './gaussians';
export { multiply, resample } from './linear';
export { cepstra, powerSpectrum, windowFrames } from './mfcc';
