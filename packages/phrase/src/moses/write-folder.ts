import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { checkWritable, fileError, NoisyError, type Chunks } from '@noisy-channel/core';
import { writeText } from '@noisy-channel/corpus';
import { onExit } from 'signal-exit';

/** Fails now, before any long work, if files could not be written into `folder`. */
export function checkWritableFolder(folder: string): void {
  if (!fs.existsSync(folder)) checkWritable(folder);
  else if (fs.statSync(folder).isDirectory()) checkWritable(join(folder, randomUUID()));
  else
    throw new NoisyError('bad-input', `cannot write into ${folder}: it is a file. Name a folder.`);
}

/**
 * Writes files that belong together. None replaces an older one until all are complete, and a
 * failure or a Ctrl-C leaves nothing new.
 */
export async function writeFolder(folder: string, files: [string, Chunks][]): Promise<void> {
  checkWritableFolder(folder);
  const isNew = !fs.existsSync(folder);
  // On the folder's own file system, so that renaming cannot fail for lack of room.
  const staging = join(isNew ? dirname(folder) : folder, `.noisy-${randomUUID()}.partial`);
  const discard = (): void => {
    fs.rmSync(staging, { recursive: true, force: true });
  };
  const stopWatching = onExit(discard);
  try {
    fs.mkdirSync(staging);
    for (const [name, chunks] of files) await writeText(join(staging, name), chunks);
    if (isNew) fs.renameSync(staging, folder);
    else for (const [name] of files) fs.renameSync(join(staging, name), join(folder, name));
  } catch (error) {
    throw fileError('write', folder, (error instanceof NoisyError && error.cause) || error);
  } finally {
    discard();
    stopWatching();
  }
}
