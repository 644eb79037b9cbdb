import { unwatchFile, watchFile, type Stats } from 'node:fs';
import { basename } from 'node:path';
import { status } from '@grpc/grpc-js';
import { byteSize, NoisyError } from '@noisy-channel/core';
import type { ModelInfo } from '@noisy-channel/rpc';
import type { SharedModel } from '../engine-cache.js';
import { KINDS } from '../kinds.js';
import { isBulkMethod, type Method } from '../methods.js';
import type { DecoderPool } from '../pool.js';
import { CallError } from './call-error.js';
import type { Telemetry } from './telemetry.js';

/** Polling sees a file that is renamed into place, relinked, or changed on a network drive. */
const POLL_MILLISECONDS = 500;

/** One revision of a model, kept until both the catalog and every request have let go of it. */
export class Revision {
  private users: number = 1;

  constructor(
    readonly name: string,
    readonly number: number,
    readonly model: SharedModel,
    private readonly pool: DecoderPool,
  ) {}

  retain(): this {
    this.users++;
    return this;
  }

  release(): void {
    if (--this.users === 0) void this.pool.unload(this.model.id);
  }
}

/** The served models by name. Each is replaced when its file changes, if the new file loads. */
export class Catalog {
  private readonly current: Map<string, Revision> = new Map();
  private readonly watched: Map<string, (file: Stats) => void> = new Map();
  /** Loads go one at a time, so the last change to a file is the one that stays. */
  private loading: Promise<void> = Promise.resolve();

  constructor(
    private readonly pool: DecoderPool,
    private readonly telemetry: Telemetry,
  ) {}

  async add(paths: readonly string[]): Promise<void> {
    const names = paths.map(nameOf);
    const twice = names.find((name, index) => names.indexOf(name) !== index);
    if (twice !== undefined) {
      throw new NoisyError('bad-option', `two models would be named "${twice}". Rename one file.`);
    }
    for (const path of paths) {
      const reload = (file: Stats): void => {
        if (!file.isFile()) return;
        this.inTurn(path).catch((error: unknown) => {
          this.telemetry.modelRefused(nameOf(path), error);
        });
      };
      this.watched.set(path, reload);
      watchFile(path, { interval: POLL_MILLISECONDS }, reload);
      await this.inTurn(path);
    }
  }

  list(): ModelInfo[] {
    return Array.from(this.current.values(), ({ name, number, model }) => ({
      name,
      kind: model.kind,
      methods: KINDS[model.kind].methods.flatMap((method) =>
        isBulkMethod(method) ? [method, `${method}Stream`] : method,
      ),
      bytes: byteSize(model.root),
      revision: number,
    }));
  }

  /** The model that a request names, or the only one that fits. Retain it to keep it. */
  find(name: string, method: Method): Revision {
    const fitting = [...this.current.values()].filter(({ model }) =>
      KINDS[model.kind].methods.includes(method),
    );
    const found = fitting.filter((revision) => name === '' || revision.name === name);
    if (found.length === 1) return found[0];
    const names = fitting.map((revision) => revision.name).join(', ');
    const advice =
      names === '' ? `No loaded model answers ${method}.` : `For ${method}, name one of: ${names}.`;
    if (found.length > 1)
      throw new CallError(status.INVALID_ARGUMENT, `several models fit. ${advice}`);
    if (this.current.has(name))
      throw new CallError(status.INVALID_ARGUMENT, `that model is of another kind. ${advice}`);
    throw new CallError(status.NOT_FOUND, `no such model. ${advice}`);
  }

  close(): void {
    for (const [path, listener] of this.watched) unwatchFile(path, listener);
  }

  private inTurn(path: string): Promise<void> {
    const load = (): Promise<void> => this.load(path);
    return (this.loading = this.loading.then(load, load));
  }

  private async load(path: string): Promise<void> {
    const name = nameOf(path);
    const model = await this.pool.load(path);
    const old = this.current.get(name);
    if (old && old.model.kind !== model.kind) {
      void this.pool.unload(model.id);
      throw new NoisyError(
        'bad-model',
        `${path} now holds a ${model.kind}, not a ${old.model.kind}.`,
      );
    }
    const revision = new Revision(name, (old?.number ?? 0) + 1, model, this.pool);
    this.current.set(name, revision);
    old?.release();
    this.telemetry.modelLoaded(name, revision.number);
  }
}

function nameOf(path: string): string {
  return basename(path).replace(/(?<=.)(\.arpa\.gz|\.[^.]*)$/i, '');
}
