import { byteSize } from './plain-data.js';
import { restore, SpillFile } from './spill.js';

/** Plain data that may be in memory, on disk, or made on demand. */
export interface Stored<T> {
  load(): T;
  /** Gives back the memory or disk space. The value must not be loaded afterwards. */
  release(): void;
  /** A cheap stand-in that another thread can {@link restore}, where there is one. */
  readonly reference?: unknown;
  /** The size of its typed arrays, once that is known. */
  readonly bytes?: number;
}

/** Data that is made each time it is loaded, such as a slice of a corpus. */
export function onDemand<T>(load: () => T): Stored<T> {
  const stored = {
    bytes: undefined as number | undefined,
    load(): T {
      const value = load();
      stored.bytes ??= byteSize(value);
      return value;
    },
    release: () => undefined,
  };
  return stored;
}

export function releaseAll(values: readonly (Stored<unknown> | undefined)[]): void {
  for (const value of values) value?.release();
}

/** Spill files stay this small so that released values soon free their disk space. */
const SPILL_FILE_BYTES = 256 * 2 ** 20;

/** Keeps plain data in memory up to a budget, and on disk beyond it. */
export class Store {
  private heldBytes: number = 0;
  private current: SpillFile | undefined;
  private readonly liveValues: Map<SpillFile, number> = new Map();

  /** @param keep Prepares a value for staying in memory. */
  constructor(
    private readonly budget: number = Infinity,
    private readonly keep: <T>(value: T) => T = (value) => value,
  ) {}

  /** Takes the value over: its arrays must not be reused as scratch space. */
  put<T>(value: T): Stored<T> {
    const bytes = byteSize(value);
    if (this.heldBytes + bytes > this.budget) return this.spill(value, bytes);
    this.heldBytes += bytes;
    return new Entry(this.keep(value), bytes, () => (this.heldBytes -= bytes));
  }

  close(): void {
    for (const file of this.liveValues.keys()) file.close();
    this.liveValues.clear();
    this.current = undefined;
  }

  private spill<T>(value: T, bytes: number): Stored<T> {
    if (!this.current || this.current.size >= SPILL_FILE_BYTES) this.current = new SpillFile();
    const file = this.current;
    this.liveValues.set(file, (this.liveValues.get(file) ?? 0) + 1);
    return new Entry(file.spill(value), bytes, () => {
      this.forgetOneIn(file);
    });
  }

  private forgetOneIn(file: SpillFile): void {
    const live = this.liveValues.get(file) ?? 0;
    if (live > 1) this.liveValues.set(file, live - 1);
    if (live !== 1) return;
    this.liveValues.delete(file);
    file.close();
    if (file === this.current) this.current = undefined;
  }
}

class Entry<T> implements Stored<T> {
  constructor(
    public reference: unknown,
    readonly bytes: number,
    private free: (() => unknown) | undefined,
  ) {}

  load(): T {
    if (!this.free) throw new Error('a stored value was loaded after its release');
    return restore(this.reference) as T;
  }

  release(): void {
    this.free?.();
    this.free = this.reference = undefined;
  }
}
