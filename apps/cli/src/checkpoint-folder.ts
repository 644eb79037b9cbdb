import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';

const OWN_FOLDER = /^training-[\da-f]{16}$/;

/** Checkpoints that nobody has come back for are removed after two weeks. */
const ABANDONED_MS = 14 * 24 * 3600 * 1000;

/** A folder of this user's for what can be made again. */
export function cacheFolder(name: string): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'noisy', name);
}

/**
 * The same for the same command in the same place, whatever the `ignored` options are. It only
 * keeps trainings apart: whether a checkpoint fits is decided by the data itself.
 */
export function trainingName(command: Command, ignored: readonly string[]): string {
  const options = Object.entries(command.opts()).filter(([name]) => !ignored.includes(name));
  const identity = [
    process.cwd(),
    command.parent?.name(),
    command.name(),
    command.args,
    options.sort(),
  ];
  return `training-${createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 16)}`;
}

/** The folder for one training's checkpoints, which goes once the whole command has succeeded. */
export function checkpointFolder(root: string = cacheFolder('checkpoints'), name: string): string {
  const folder = resolve(root, name);
  process.once('exit', (status) => {
    try {
      for (const entry of fs.readdirSync(root).filter((entry) => OWN_FOLDER.test(entry))) {
        const path = join(root, entry);
        const spent = entry === name && (status === 0 || fs.readdirSync(path).length === 0);
        if (spent || Date.now() - fs.statSync(path).mtimeMs > ABANDONED_MS) {
          fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
        }
      }
    } catch {
      // Usually there is no such folder. Tidying up is never a reason to fail.
    }
  });
  return folder;
}
