import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { NOISY } from '@noisy-channel/launch';
import { data, scratch } from '../harness.js';
import { Program } from './program.js';

/** Below the ports that the system gives out by itself. */
let lastPort = 7400;

export function newPort(): number {
  return ++lastPort;
}

/** A file of the first lines of a data file. */
export function head(lines: number, set: string, name: string): string {
  const path = scratch(`${set}-${lines}-${name}`);
  const text = readFileSync(data(set, name), 'utf8').split('\n', lines);
  writeFileSync(path, `${text.join('\n')}\n`);
  return path;
}

/** One check's folder and coordinator's address, and the commands that it starts there. */
export class Site {
  readonly folder: string = mkdtempSync(scratch('site-'));
  readonly checkpoints: string = join(this.folder, 'checkpoints');
  readonly address: string;

  constructor(
    readonly check: TestContext,
    private readonly host: string = '127.0.0.1',
  ) {
    this.address = `${host}:${newPort()}`;
  }

  train(...args: string[]): Program {
    return new Program(this.check, [
      process.execPath,
      NOISY,
      ...args,
      '--checkpoints',
      this.checkpoints,
    ]);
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
    return Object.assign(new Program(this.check, [...wrapper, ...command, ...args], env), {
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
}
