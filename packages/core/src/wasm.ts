import { readFileSync } from 'node:fs';

export const PAGE_BYTES: number = 2 ** 16;

export interface KernelMemory {
  readonly buffer: ArrayBufferLike;
  grow(pages: number): number;
}

/** Node has this global, but only the DOM's typings declare it. */
declare const WebAssembly: {
  Memory: new (limits: { initial: number; maximum: number; shared?: true }) => KernelMemory;
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: unknown };
};

/** It never grows, so arrays over it never detach. */
export function fixedMemory(bytes: number): KernelMemory {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  return new WebAssembly.Memory({ initial: pages, maximum: pages });
}

/** Up to 2 GiB. It is shared, so that growing it leaves the arrays made earlier usable. */
export function growingMemory(): KernelMemory {
  return new WebAssembly.Memory({ initial: 1, maximum: 2 ** 15, shared: true });
}

/** A WebAssembly file, compiled when it is first needed. */
export class KernelFile<Routines> {
  private link: ((imports: object) => Routines) | undefined;

  constructor(private readonly file: URL) {}

  /** Its routines, working on this memory. */
  instantiate(memory: KernelMemory, imports: object = {}): Routines {
    this.link ??= this.compile();
    return this.link({ ...imports, env: { memory } });
  }

  private compile(): (imports: object) => Routines {
    const compiled = new WebAssembly.Module(readFileSync(this.file));
    return (imports) => new WebAssembly.Instance(compiled, imports).exports as Routines;
  }
}
