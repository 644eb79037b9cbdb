import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { checkWritable, NoisyError, type Chunks } from '@noisy-channel/core';
import { writeTexts } from '@noisy-channel/corpus';

/** Fails now, before any long work, if files could not be written into `folder`. */
export function checkWritableFolder(folder: string): void {
  if (!existsSync(folder)) checkWritable(folder);
  else if (statSync(folder).isDirectory()) checkWritable(join(folder, randomUUID()));
  else
    throw new NoisyError('bad-input', `cannot write into ${folder}: it is a file. Name a folder.`);
}

/** Writes all the named files or none. */
export async function writeFolder(folder: string, files: [string, Chunks][]): Promise<void> {
  checkWritableFolder(folder);
  await writeTexts(
    files.map(([name, chunks]) => [join(folder, name), chunks]),
    folder,
  );
}
