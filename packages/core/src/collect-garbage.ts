import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

let collect: ((options?: { type: 'minor' }) => void) | undefined;

/**
 * Collects this thread's garbage now. V8 does not count shared memory when it decides to collect,
 * and a shared buffer is freed only once every thread that saw it has done so.
 * @param age `young` looks at recent objects alone, which is much quicker.
 */
export function collectGarbage(age: 'young' | 'any' = 'any'): void {
  if (!collect) {
    setFlagsFromString('--expose-gc');
    collect = runInNewContext('gc') as () => void;
  }
  if (age === 'young') collect({ type: 'minor' });
  else collect();
}
