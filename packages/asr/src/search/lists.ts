import { IntList } from '@noisy-channel/core';
import type { Lists } from './network.js';

export class ListsBuilder {
  private readonly first: IntList = new IntList();
  private readonly items: IntList = new IntList();

  constructor() {
    this.first.push(0);
  }

  /** Returns the list's number. */
  add(items: readonly number[]): number {
    for (const item of items) this.items.push(item);
    this.first.push(this.items.length);
    return this.first.length - 2;
  }

  build(): Lists {
    return { first: this.first.toArray(), items: this.items.toArray() };
  }
}

/** Sorts items into `count` lists by their keys. Items with a negative key are left out. */
export function listByKey(count: number, keys: Int32Array, items: Int32Array): Lists {
  const first = new Int32Array(count + 1);
  for (const key of keys) if (key >= 0) first[key + 1]++;
  for (let key = 0; key < count; key++) first[key + 1] += first[key];
  const next = first.slice();
  const sorted = new Int32Array(first[count]);
  keys.forEach((key, at) => {
    if (key >= 0) sorted[next[key]++] = items[at];
  });
  return { first, items: sorted };
}

export function groupBy<Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => number,
): Map<number, Item[]> {
  const groups = new Map<number, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The value under a key, which is made the first time that it is asked for. */
export function remembered<Key, Value>(known: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = known.get(key);
  if (value === undefined) known.set(key, (value = make()));
  return value;
}
