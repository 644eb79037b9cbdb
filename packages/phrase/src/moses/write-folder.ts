import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { checkWritable, fileError, NoisyError, type Chunks } from '@noisy-channel/core';
import { writeText } from '@noisy-channel/corpus';

/** Fails now, before any long work, if files could not be written into `folder`. */
export function checkWritableFolder(folder: string): void {
  if (!fs.existsSync(folder)) checkWritable(folder);
  else if (fs.statSync(folder).isDirectory()) checkWritable(join(folder, randomUUID()));
  else
    throw new NoisyError('bad-input', `cannot write into ${folder}: it is a file. Name a folder.`);
}

/** Writes files that belong together. None replaces an older one until all are complete. */
export async function writeFolder(folder: string, files: [string, Chunks][]): Promise<void> {
  checkWritableFolder(folder);
  const prefix = `.noisy-${randomUUID()}-`;
  try {
    fs.mkdirSync(folder, { recursive: true });
    for (const [name, chunks] of files) await writeText(join(folder, prefix + name), chunks);
    for (const [name] of files) fs.renameSync(join(folder, prefix + name), join(folder, name));
  } catch (error) {
    throw fileError('write', folder, error);
  } finally {
    for (const [name] of files) fs.rmSync(join(folder, prefix + name), { force: true });
  }
}
