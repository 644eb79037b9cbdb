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
export function writeAtomically(path: string, chunks: Chunks): Promise<void> {
  return writeTogether([[path, chunks]]);
}

/**
 * `writeAtomically` for files that belong together: none is replaced until all are complete.
 * @param folder Is made if it is missing, and then removed again by a failure.
 */
export async function writeTogether(
  files: Iterable<[path: string, chunks: Chunks]>,
  folder?: string,
): Promise<void> {
  const renames: [partial: string, destination: string][] = [];
  let madeFolder: string | undefined;
  const discard = (): void => {
    for (const [partial] of renames) fs.rmSync(partial, { force: true });
    if (madeFolder !== undefined && fs.readdirSync(madeFolder).length === 0)
      fs.rmdirSync(madeFolder);
  };
  const stopWatching = onExit(discard);
  let path = folder ?? '';
  try {
    if (folder !== undefined) madeFolder = fs.mkdirSync(folder, { recursive: true });
    for (const [next, chunks] of files) {
      const existing = fs.statSync((path = next), { throwIfNoEntry: false });
      // Renaming would put a plain file in the place of a device or a pipe.
      if (existing?.isFile() === false) {
        await fs.promises.writeFile(path, chunks);
        continue;
      }
      const destination = existing ? fs.realpathSync(path) : path;
      const partial = join(dirname(destination), `.noisy-${randomUUID()}.partial`);
      renames.push([partial, destination]);
      await writeNew(partial, chunks, existing?.mode);
    }
    for (const [partial, destination] of renames) fs.renameSync(partial, destination);
    madeFolder = undefined;
  } catch (error) {
    throw fileError('write', path, error);
  } finally {
    discard();
    stopWatching();
  }
}

async function writeNew(path: string, chunks: Chunks, mode: number | undefined): Promise<void> {
  const file = await fs.promises.open(path, 'wx', mode);
  try {
    await fs.promises.writeFile(file, chunks);
    await file.sync();
  } finally {
    await file.close();
  }
}
