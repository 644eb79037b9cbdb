import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from '../errors.js';
import type { AnyJob } from './job.js';
import { readPacked, writePacked } from './packed-file.js';
import { contentHash, isHashed, storedHash } from './packed.js';
import { byteSize } from './plain-data.js';
import { releaseAll, type Store, type Stored } from './store.js';

export interface CheckpointOptions {
  /** A folder for this training alone. It is made when the first checkpoint is written. */
  folder: string;
  /** Seconds of work after which a round's end is saved whatever that costs. */
  interval?: number;
  /** Names the code that runs the jobs, so that other code never takes up its checkpoints. */
  version?: () => string;
}

/** Where a job stands between rounds, or what it ended with. */
export interface Standing {
  done: boolean;
  parameters: unknown;
  states: (Stored<unknown> | undefined)[];
  totals: Stored<unknown>[];
  outputs: Stored<unknown>[];
}

/** The checkpoint of one run of one job. */
export interface Checkpoint {
  /** Where an earlier run of the same job on the same data had got to. */
  readonly found: Standing | undefined;
  /** Saves a round's end if the work since the last one is worth it. */
  offer(standing: Standing): void;
}

export const DEFAULT_CHECKPOINT_INTERVAL: number = 60;

/** Training that is over this soon writes nothing. */
const QUIET_SECONDS = 2;
/** Each second of work pays for saving this much, which takes about 2% of a second. */
const BYTES_PER_SECOND = 20 * 2 ** 20;
/** What making a file costs, as bytes. */
const FILE_BYTES = 2 ** 20;

const TASK_MEMORY_FILE = 'task-memory';
const LISTS = ['states', 'totals', 'outputs'] as const;

/** The first value in a checkpoint. The stored values that it marks as present follow. */
type Header = Pick<Standing, 'done' | 'parameters'> & Record<(typeof LISTS)[number], boolean[]>;

/**
 * A checkpoint is named by the hash of its job, shards and first parameters. So a pipeline resumes
 * by simply running again: its finished jobs return at once, and a changed input matches nothing.
 */
export class Checkpoints {
  /** At most what the earlier run had, so that jobs choose the same partitions if they may. */
  readonly taskMemory: number;
  private readonly started: number = now();
  private readonly earlier: string[];
  private hashedBytes: number = 0;
  private state: 'unused' | 'writing' | 'failed' = 'unused';

  constructor(
    private readonly options: CheckpointOptions,
    private readonly store: Store,
    taskMemory: number,
    private readonly onStatus: (message: string) => void = () => undefined,
  ) {
    const { folder } = options;
    this.earlier = attempt(() => (existsSync(folder) ? readdirSync(folder) : [])) ?? [];
    const earlierMemory = this.earlier.includes(TASK_MEMORY_FILE)
      ? attempt(() => readPacked(join(folder, TASK_MEMORY_FILE), (next) => next() as number))
      : undefined;
    this.taskMemory = Math.min(taskMemory, earlierMemory ?? Infinity);
  }

  open(job: AnyJob, shards: readonly Stored<unknown>[], initial: unknown): Checkpoint {
    const prefix = `${job.name.replace(/\W/g, '-')}.`;
    // Nothing is hashed until it is needed, except what `update` may change in place.
    const initialHash = job.update ? contentHash(initial) : undefined;
    let name: string | undefined;
    const nameOf = (): string =>
      (name ??= prefix + this.key(shards, initialHash ?? contentHash(initial)));

    const exists =
      this.earlier.some((file) => file.startsWith(prefix)) && this.earlier.includes(nameOf());
    const found = exists ? this.read(nameOf()) : undefined;
    if (found && !job.update) found.parameters = initial;
    if (found) {
      const place = found.done ? `${job.name} is done` : job.label(found.parameters);
      this.onStatus(`resuming from a checkpoint: ${place}`);
    }
    let lastSaved = now();
    return {
      found,
      offer: (standing) => {
        if (!this.isDue(standing, now() - lastSaved, shards)) return;
        this.write(nameOf, job.update ? standing : { ...standing, parameters: undefined });
        lastSaved = now();
      },
    };
  }

  private key(shards: readonly Stored<unknown>[], initialHash: string): string {
    this.hashedBytes += unhashedBytes(shards);
    return contentHash([this.options.version?.(), initialHash, shards.map(storedHash)]);
  }

  private isDue(standing: Standing, seconds: number, shards: readonly Stored<unknown>[]): boolean {
    if (this.state === 'failed') return false;
    if (seconds >= (this.options.interval ?? DEFAULT_CHECKPOINT_INTERVAL)) return true;
    const age = now() - this.started;
    if (age < QUIET_SECONDS) return false;
    const bytes =
      byteSize(standing.parameters) + totalBytes(LISTS.flatMap((list) => standing[list]));
    // Jobs share their shards, so the whole training pays for hashing those.
    return (
      FILE_BYTES + bytes <= seconds * BYTES_PER_SECOND &&
      this.hashedBytes + unhashedBytes(shards) <= age * BYTES_PER_SECOND
    );
  }

  private write(nameOf: () => string, standing: Standing): void {
    const { folder } = this.options;
    try {
      if (this.state === 'unused') writePacked(join(folder, TASK_MEMORY_FILE), [this.taskMemory]);
      this.state = 'writing';
      writePacked(join(folder, nameOf()), valuesOf(standing));
    } catch (error) {
      this.state = 'failed';
      const { message } = fileError('write', folder, error) as Error;
      this.onStatus(`warning: training goes on without checkpoints: ${message}`);
    }
  }

  private read(name: string): Standing | undefined {
    const path = join(this.options.folder, name);
    const restored: Stored<unknown>[] = [];
    const standing = attempt(() =>
      readPacked(path, (next) => {
        const header = next() as Header;
        const [states, totals, outputs] = LISTS.map((list) =>
          header[list].map((present) =>
            present ? restored[restored.push(this.store.put(next())) - 1] : undefined,
          ),
        );
        return { ...header, states, totals, outputs } as Standing;
      }),
    );
    if (standing) return standing;
    releaseAll(restored);
    attempt(() => {
      rmSync(path);
    });
    this.onStatus(`warning: the checkpoint ${path} is damaged, so its work is done again.`);
    return undefined;
  }
}

function* valuesOf(standing: Standing): Generator {
  const [states, totals, outputs] = LISTS.map((list) => standing[list].map(Boolean));
  yield { ...standing, states, totals, outputs } satisfies Header;
  for (const stored of LISTS.flatMap((list) => standing[list])) if (stored) yield stored.load();
}

function totalBytes(values: readonly (Stored<unknown> | undefined)[]): number {
  return values.reduce((sum, stored) => sum + (stored?.bytes ?? 0), 0);
}

function unhashedBytes(shards: readonly Stored<unknown>[]): number {
  return totalBytes(shards.filter((shard) => !isHashed(shard)));
}

/** A checkpoint only saves time, so one that cannot be read is no reason to stop. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function now(): number {
  return performance.now() / 1000;
}
