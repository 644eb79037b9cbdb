import { setFlagsFromString } from 'node:v8';
import { collectGarbage } from '@noisy-channel/core';

// Training allocates little but shared memory, which V8 does not count. Left alone, the statistics
// of finished tasks would pile up far past the memory limit.

const COLLECT_AFTER_BYTES = 48 * 2 ** 20;

/** gRPC copies what it moves several times, into buffers that V8 would free by full collections. */
const SCAVENGE_AFTER_BYTES = 2 * 2 ** 20;

let seenBytes = 0;
let movedBytes = 0;

/** Notes shared bytes that this thread has let go of, and collects once they add up. */
export function noteSharedGarbage(bytes: number): void {
  seenBytes += bytes;
  if (seenBytes < COLLECT_AFTER_BYTES) return;
  seenBytes = 0;
  collectGarbage();
}

/** Notes bytes sent or received, and frees their copies while those are young and cheap to free. */
export function noteTransfer(bytes: number): void {
  movedBytes += bytes;
  if (movedBytes < SCAVENGE_AFTER_BYTES) return;
  movedBytes = 0;
  collectGarbage('young');
}

/** V8 counts buffers in flight against a small heap, and would mark it all every few megabytes. */
export function expectTransfers(): void {
  setFlagsFromString('--heap-growing-percent=600');
}
