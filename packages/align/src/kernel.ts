import { growingMemory, KernelFile, PAGE_BYTES } from '@noisy-channel/core';

/** The functions of assembly/index.ts. Their arguments are addresses and counts. */
type Kernel = Record<
  | 'agree'
  | 'alignByPosition'
  | 'fillRows'
  | 'forwardBackward'
  | 'hmmScratchBytes'
  | 'startAgreement',
  (...parameters: number[]) => number
>;

const memory = growingMemory();

export const kernel: Kernel = new KernelFile<Kernel>(
  new URL('../dist/kernel.wasm', import.meta.url),
).instantiate(memory);

/** Hands out the kernel's memory. A thread has one such memory, so a new arena ends the last. */
export class Arena {
  /** The first page holds the kernel's own constants. */
  private top: number = PAGE_BYTES;

  /** The address of some bytes, whose content is whatever was there. */
  reserve(bytes: number): number {
    const address = this.top;
    this.top += 16 * Math.ceil(bytes / 16);
    const missing = this.top - memory.buffer.byteLength;
    if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
    return address;
  }

  /** Not cleared. The array's `byteOffset` is its address. */
  floats(length: number): Float32Array {
    const address = this.reserve(4 * length);
    return new Float32Array(memory.buffer, address, length);
  }

  copy(values: Float32Array): Float32Array {
    const copy = this.floats(values.length);
    copy.set(values);
    return copy;
  }

  integers(length: number): Int32Array {
    const { buffer, byteOffset } = this.floats(length);
    return new Int32Array(buffer, byteOffset, length);
  }

  doubles(length: number): Float64Array {
    const { buffer, byteOffset } = this.floats(2 * length);
    return new Float64Array(buffer, byteOffset, length);
  }
}
