import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

// V8 does not count shared memory when it decides to collect, and a shared buffer is freed only
// once every thread that saw it has collected. Training allocates little else, so left alone, the
// statistics of finished tasks would pile up far past the memory limit.

const COLLECT_AFTER_BYTES = 48 * 2 ** 20;

let seenBytes = 0;
let collect: (() => void) | undefined;

/** Notes shared bytes that this thread has let go of, and collects once they add up. */
export function noteSharedGarbage(bytes: number): void {
  seenBytes += bytes;
  if (seenBytes < COLLECT_AFTER_BYTES) return;
  seenBytes = 0;
  if (!collect) {
    setFlagsFromString('--expose-gc');
    collect = runInNewContext('gc') as () => void;
  }
  collect();
}
