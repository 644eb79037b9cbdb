import {
  bytesOf,
  fixedMemory,
  KernelFile,
  NoisyError,
  PAGE_BYTES,
  type TypedArray,
} from '@noisy-channel/core';

/** The functions that assembly/index.ts exports. */
type Routine =
  | 'countLines'
  | 'useCache'
  | 'readWords'
  | 'readNgrams'
  | 'writeNgrams'
  | 'countWindows'
  | 'useBuckets'
  | 'bucketOf'
  | 'addToBuckets'
  | 'useSorter'
  | 'extendPrints'
  | 'sortEntries'
  | 'linkEntries';

type Routines = Record<Routine, (...parameters: number[]) => number> &
  Record<'stoppedAt' | 'linesPassed', { value: number }>;

/** What assembly/host.ts imports. A user supplies those that its routines call. */
const IMPORTS = [
  'lookUp',
  'readNumber',
  'fail',
  'writeNumber',
  'takePage',
  'missing',
  'repeated',
] as const;
type Host = Partial<Record<(typeof IMPORTS)[number], (...parameters: number[]) => unknown>>;

/** Each array starts on a cache line, and a spare one follows it for reaching past its end. */
const LINE_BYTES = 64;

/** What one kernel can hold, so that every address is a positive int. */
export const MAX_KERNEL_BYTES: number = 2 ** 31;

const FILE = new KernelFile<Routines>(new URL('../dist/kernel.wasm', import.meta.url));

/**
 * The WebAssembly routines with a memory of their own. It never grows, because that would make V8
 * check every array access of the thread.
 */
export class Kernel<Name extends string> {
  readonly routines: Routines;
  readonly buffer: ArrayBufferLike;
  /** The address of each array. */
  readonly at: Readonly<Record<Name, number>>;

  /** @param sizes The bytes in each array. They start as zeroes, and cost nothing until touched. */
  constructor(sizes: Record<Name, number>, host: Host = {}) {
    // The first page has the routines' own data.
    let end = PAGE_BYTES;
    const addresses = Object.entries<number>(sizes).map(([name, bytes]) => {
      const address = end;
      end += (Math.ceil(bytes / LINE_BYTES) + 1) * LINE_BYTES;
      return [name, address];
    });
    if (end > MAX_KERNEL_BYTES) {
      const problem = 'too many different n-grams follow the same few words to sort them in 2 GiB';
      throw new NoisyError('limit', `${problem}. Lower the order, or use less text.`);
    }
    this.at = Object.fromEntries(addresses) as Record<Name, number>;
    const memory = fixedMemory(end);
    const imports = {
      host: Object.fromEntries(IMPORTS.map((name) => [name, host[name] ?? absent])),
    };
    this.routines = FILE.instantiate(memory, imports);
    this.buffer = memory.buffer;
  }

  /** Copies values to the start of an array, and returns its address. */
  put(name: Name, values: TypedArray): number {
    this.bytes(name, values.byteLength).set(bytesOf(values));
    return this.at[name];
  }

  bytes(name: Name, length: number): Buffer {
    return Buffer.from(this.buffer, this.at[name], length);
  }

  integers(name: Name, length: number): Int32Array {
    return new Int32Array(this.buffer, this.at[name], length);
  }

  floats(name: Name, length: number): Float32Array {
    return new Float32Array(this.buffer, this.at[name], length);
  }
}

function absent(): never {
  throw new Error('the kernel called a function that its user has not supplied');
}
