import { fixedMemory, KernelFile } from '@noisy-channel/core';

/** The SIMD routines of `assembly/`, which documents their arguments. */
export type Routines = Record<
  | 'accumulateMixture'
  | 'cepstra'
  | 'interleaveFrames'
  | 'multiply'
  | 'powerSpectrum'
  | 'resample'
  | 'scoreMixture'
  | 'windowFrames',
  (...addressesAndSizes: number[]) => void
>;

/** The routines and the arrays that they can reach. An array's address is its `byteOffset`. */
export interface Kernel<Name extends string> {
  routines: Routines;
  arrays: Record<Name, Float32Array>;
}

/** Each array starts on a cache line, and a spare one follows it for reads past its end. */
const LINE_BYTES = 64;

const FILE = new KernelFile<Routines>(new URL('../../dist/kernels.wasm', import.meta.url));

/** Lays out zeroed arrays of the given lengths in a memory that never grows, so never detaches. */
export function createKernel<Name extends string>(lengths: Record<Name, number>): Kernel<Name> {
  let bytes = 0;
  const layout = Object.entries<number>(lengths).map(([name, length]) => {
    const address = bytes;
    bytes += (Math.ceil((4 * length) / LINE_BYTES) + 1) * LINE_BYTES;
    return { name, address, length };
  });
  const memory = fixedMemory(bytes);
  const arrays = Object.fromEntries(
    layout.map(({ name, address, length }) => [
      name,
      new Float32Array(memory.buffer, address, length),
    ]),
  ) as Record<Name, Float32Array>;
  return { routines: FILE.instantiate(memory), arrays };
}
