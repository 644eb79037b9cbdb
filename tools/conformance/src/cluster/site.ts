import assert from 'node:assert/strict';
import { execFileSync, type SpawnOptions } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { NOISY } from '@noisy-channel/launch';
import { scratch } from '../harness.js';
import { filesIn } from './files.js';
import { Program } from './program.js';

export type Checks = Record<string, (check: TestContext) => Promise<void>>;

/** Below the ports that the system gives out by itself. */
let lastPort = 7400;

export function newPort(): number {
  return ++lastPort;
}

/** One check's folder and coordinator's address, and the commands that it starts there. */
export class Site {
  readonly folder: string = mkdtempSync(scratch('site-'));
  readonly checkpoints: string = join(this.folder, 'checkpoints');
  readonly output: string = join(this.folder, 'output');
  readonly temporary: string = join(this.folder, 'temporary');
  readonly address: string;

  constructor(
    readonly check: TestContext,
    private readonly host: string = '127.0.0.1',
  ) {
    this.address = `${host}:${newPort()}`;
    for (const folder of [this.checkpoints, this.output, this.temporary]) mkdirSync(folder);
  }

  train(...args: string[]): Program {
    return this.start(args);
  }

  /** A training that gets a Ctrl-C once a folder holds so many files. */
  interrupted(folder: string, files: number, args: string[]): Program {
    const env = {
      NODE_OPTIONS: `--import ${new URL('interrupt.js', import.meta.url).href}`,
      INTERRUPT_FOLDER: folder,
      INTERRUPT_FILES: String(files),
    };
    return this.start(args, { env });
  }

  lead(...args: string[]): Program {
    return this.train(...args, '--cluster', this.address);
  }

  /** @param wrapper A command that runs the node. */
  node(
    address: string = this.address,
    args: string[] = [],
    wrapper: string[] = [],
  ): Program & { cache: string } {
    const cache = mkdtempSync(join(this.folder, 'cache-'));
    const command = [
      process.execPath,
      NOISY,
      'node',
      '--cluster',
      address,
      '--threads',
      '1',
      '--cache',
      cache,
    ];
    // A node that wrote temporary files would fail for want of the folder.
    const env = { TMPDIR: join(this.folder, 'none') };
    return Object.assign(new Program(this.check, [...wrapper, ...command, ...args], { env }), {
      cache,
    });
  }

  /** Makes a certificate and a token as the manual does, and gives each side's options. */
  credentials(): { lead: string[]; node: string[] } {
    const [certificate, key, token] = ['crt', 'key', 'token'].map((ending) =>
      join(this.folder, `cluster.${ending}`),
    );
    const request =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj /CN=noisy';
    const files = [
      '-addext',
      `subjectAltName=IP:${this.host}`,
      '-keyout',
      key,
      '-out',
      certificate,
    ];
    execFileSync('openssl', [...request.split(' '), ...files], { stdio: 'pipe' });
    writeFileSync(token, `${randomBytes(32).toString('hex')}\n`);
    return {
      lead: ['--tls-cert', certificate, '--tls-key', key, '--token-file', token],
      node: ['--tls-ca', certificate, '--token-file', token],
    };
  }

  /** The outputs are the same to the byte, and nothing else is left. */
  assertFinishedAs(reference: Site): void {
    const files = filesIn(reference.output);
    assert.notDeepEqual(files, []);
    assert.deepEqual(filesIn(this.output), files);
    for (const file of files) {
      const [own, expected] = [this, reference].map(({ output }) =>
        readFileSync(join(output, file)),
      );
      assert.ok(own.equals(expected), `${file} differs`);
    }
    assert.deepEqual([...readdirSync(this.checkpoints), ...readdirSync(this.temporary)], []);
  }

  hasCheckpoint(): boolean {
    return filesIn(this.checkpoints).some((file) => /\.[\da-f]{64}$/.test(file));
  }

  start(args: string[], options: SpawnOptions = {}): Program {
    const command = [process.execPath, NOISY, ...args, '--checkpoints', this.checkpoints];
    return new Program(this.check, command, {
      ...options,
      env: { TMPDIR: this.temporary, ...options.env },
    });
  }
}
