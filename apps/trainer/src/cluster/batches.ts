import type { Range } from '@noisy-channel/cluster';

/** A lost node costs at most this many shards a slot, and a node that joins finds work left. */
const MOST_SHARDS = 16;

/**
 * Cuts the shards that are not done into batches. An activity costs Temporal tens of milliseconds,
 * so the first batches are large; the last are small, so that all nodes finish together.
 */
export function cutBatches(done: readonly boolean[], slots: number): Range[] {
  const ranges: Range[] = [];
  let left = done.filter((isDone) => !isDone).length;
  for (let start = done.indexOf(false); start >= 0;) {
    const size = Math.min(MOST_SHARDS, Math.ceil(left / (1.5 * slots)));
    let end = start + 1;
    while (end - start < size && done.at(end) === false) end++;
    ranges.push([start, end]);
    left -= end - start;
    start = done.indexOf(false, end);
  }
  return ranges;
}
