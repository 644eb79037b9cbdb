import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from '@noisy-channel/core';

// The folder that lets a later run take up this one's workflows.

/** More than one write to Temporal's database takes. */
const ROOM_BYTES = 2 ** 16;

/** Random, so that trainings share a deployment in peace, and kept, so that a rerun finds its own. */
export function taskQueueIn(folder: string): string {
  const path = join(folder, 'task-queue');
  return writingIn(folder, () => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const name = (existsSync(path) && readFileSync(path, 'utf8')) || `noisy-${randomUUID()}`;
    writeFileSync(path, name);
    return name;
  });
}

/** Fails if the disk is full. Only a write shows that, as a quota may be what is used up. */
export function checkRoomIn(folder: string): void {
  const path = join(folder, 'room');
  writingIn(folder, () => {
    writeFileSync(path, Buffer.alloc(ROOM_BYTES));
    rmSync(path);
  });
}

function writingIn<T>(folder: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw fileError('write', `${folder} (set by --checkpoints)`, error);
  }
}
