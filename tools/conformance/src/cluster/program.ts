import assert from 'node:assert/strict';
import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import type { TestContext } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

/** Far beyond what anything takes, so that a busy machine fails no check and a hang fails one. */
const PATIENCE_MS = 300_000;

export async function until(condition: () => boolean, what: () => string): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; !condition();) {
    assert.ok(Date.now() < deadline, `gave up waiting for ${what()}`);
    await sleep(20);
  }
}

/** A process that is killed, at the latest, when its check ends. */
export class Program {
  /** What it has written to standard error. */
  log: string = '';
  readonly process: ChildProcess;
  private printed: boolean = false;
  private closed: boolean = false;

  constructor(check: TestContext, [program, ...args]: string[], options: SpawnOptions = {}) {
    this.process = spawn(program, args, {
      ...options,
      env: { ...process.env, NOISY_TOKEN: undefined, ...options.env },
    });
    this.process.stdout?.on('data', () => (this.printed = true));
    this.process.stderr?.setEncoding('utf8').on('data', (text: string) => (this.log += text));
    this.process.on('close', () => (this.closed = true));
    check.after(() => this.kill());
  }

  /** Waits until the log matches. */
  async says(pattern: RegExp): Promise<RegExpExecArray> {
    await until(
      () => this.closed || pattern.test(this.log),
      () => `${String(pattern)} in:\n${this.log}`,
    );
    return (
      pattern.exec(this.log) ?? assert.fail(`it ended without ${String(pattern)}:\n${this.log}`)
    );
  }

  /** Waits until it has printed something. */
  prints(): Promise<void> {
    return until(
      () => this.printed,
      () => `any output after:\n${this.log}`,
    );
  }

  async ends(status: number | NodeJS.Signals = 0): Promise<void> {
    await until(
      () => this.closed,
      () => `the end of:\n${this.log}`,
    );
    assert.equal(this.process.exitCode ?? this.process.signalCode, status, this.log);
  }

  /** Signals its whole process group, as a terminal does. It must be `detached` to have one. */
  pressCtrlC(): void {
    process.kill(-(this.process.pid ?? assert.fail('it did not start')), 'SIGINT');
  }

  async kill(): Promise<void> {
    if (this.process.kill('SIGKILL')) await once(this.process, 'exit');
  }
}
