import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { onExit } from 'signal-exit';
import { fileError } from './errors.js';

export type Chunks = Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>;

/** Fails now, before any long work, if `path` could not be written. */
export function checkWritable(path: string): void {
  try {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) fs.closeSync(fs.openSync(path, 'r+'));
    fs.accessSync(existing?.isFile() === false ? path : dirname(path), fs.constants.W_OK);
  } catch (error) {
    throw fileError('write', path, error);
  }
}

/** Writes beside `path` and renames into place: a failure or a Ctrl-C leaves the old file as it was. */
export async function writeAtomically(path: string, chunks: Chunks): Promise<void> {
  try {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    // Renaming would put a plain file in the place of a device or a pipe.
    if (existing?.isFile() === false) await fs.promises.writeFile(path, chunks);
    else await replace(existing ? fs.realpathSync(path) : path, chunks, existing?.mode);
  } catch (error) {
    throw fileError('write', path, error);
  }
}

async function replace(path: string, chunks: Chunks, mode: number | undefined): Promise<void> {
  const partial = join(dirname(path), `.noisy-${randomUUID()}.partial`);
  const discard = (): void => {
    fs.rmSync(partial, { force: true });
  };
  const stopWatching = onExit(discard);
  try {
    const file = await fs.promises.open(partial, 'wx', mode);
    try {
      await fs.promises.writeFile(file, chunks);
      await file.sync();
    } finally {
      await file.close();
    }
    await fs.promises.rename(partial, path);
  } finally {
    discard();
    stopWatching();
  }
}
