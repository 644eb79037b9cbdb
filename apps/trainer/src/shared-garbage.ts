import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

// V8 does not count shared memory when it decides to collect, and a shared buffer is freed only
// once every thread that saw it has collected. Training allocates little else, so left alone, the
// statistics of finished tasks would pile up far past the memory limit.

const COLLECT_AFTER_BYTES = 48 * 2 ** 20;

/** gRPC copies what it moves several times, into buffers that V8 would free by full collections. */
const SCAVENGE_AFTER_BYTES = 2 * 2 ** 20;

type Collect = (options?: { type: 'minor' }) => void;

let seenBytes = 0;
let movedBytes = 0;
let collect: Collect | undefined;

/** Notes shared bytes that this thread has let go of, and collects once they add up. */
export function noteSharedGarbage(bytes: number): void {
  seenBytes += bytes;
  if (seenBytes < COLLECT_AFTER_BYTES) return;
  seenBytes = 0;
  collector()();
}

/** Notes bytes sent or received, and frees their copies while those are young and cheap to free. */
export function noteTransfer(bytes: number): void {
  movedBytes += bytes;
  if (movedBytes < SCAVENGE_AFTER_BYTES) return;
  movedBytes = 0;
  collector()({ type: 'minor' });
}

/** V8 counts buffers in flight against a small heap, and would mark it all every few megabytes. */
export function expectTransfers(): void {
  setFlagsFromString('--heap-growing-percent=600');
}

function collector(): Collect {
  if (!collect) setFlagsFromString('--expose-gc');
  return (collect ??= runInNewContext('gc') as Collect);
}
