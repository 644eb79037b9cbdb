import { Kernel } from '../kernel.js';
import { Recycled } from '../recycled.js';
import type { CountLevel } from '../tables/section.js';
import type { WindowBuffer } from './window-buffer.js';

/** A level's arrays, in the order of assembly/count.ts. */
const ARRAYS = ['firstWords', 'parents', 'starts', 'words', 'lower', 'counts'] as const;

interface Workspace {
  kernel: Kernel<keyof ReturnType<typeof sizesFor>>;
  order: number;
  /** How many ints each of a level's arrays has room for. */
  room: number;
}

const workspaces: Recycled<Workspace> = new Recycled();

/** The n-grams of every length in a section's windows. */
export function countWindows(windows: WindowBuffer, wordCount: number): CountLevel[] {
  const { order, count, begin } = windows;
  const { kernel, room } = workspaceFor(order, count);
  const { at } = kernel;
  windows.copyTo(kernel.integers('windows', count * order), kernel.integers('weights', count));
  const inputs = [at.windows, at.weights, count, order, wordCount, begin];
  kernel.routines.countWindows(...inputs, at.scratch, at.levels, room, at.levelSizes);
  const all = kernel.integers('levels', (order - 1) * ARRAYS.length * room);
  return Array.from(kernel.integers('levelSizes', order - 1), (contexts, depth) => {
    const take = (name: keyof CountLevel, length: number): Int32Array => {
      const start = (depth * ARRAYS.length + ARRAYS.indexOf(name)) * room;
      return all.slice(start, start + length);
    };
    const starts = take('starts', contexts + 1);
    return {
      firstWords: take('firstWords', contexts),
      parents: take('parents', contexts),
      starts,
      words: take('words', starts[contexts]),
      lower: take('lower', starts[contexts]),
      counts: take('counts', starts[contexts]),
    };
  });
}

function workspaceFor(order: number, count: number): Workspace {
  const room = count + (count >> 2) + 1;
  return workspaces.get(
    (last) => last.order === order && count < last.room,
    () => ({ kernel: new Kernel(sizesFor(order, room)), order, room }),
  );
}

function sizesFor(
  order: number,
  room: number,
): Record<'windows' | 'weights' | 'scratch' | 'levels' | 'levelSizes', number> {
  const [itemBytes, recordBytes] = [8, 16 * Math.ceil((order + 3) / 4)];
  return {
    windows: 4 * order * room,
    weights: 4 * room,
    scratch: 2 * (itemBytes + recordBytes) * room,
    levels: 4 * (order - 1) * ARRAYS.length * room,
    levelSizes: 4 * order,
  };
}
