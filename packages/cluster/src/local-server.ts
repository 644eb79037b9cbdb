import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { NoisyError } from '@noisy-channel/core';
import { checkRoomIn } from './folder.js';
import type { KeeperMessage } from './keeper.js';

/** This server has neither TLS nor authentication, so it never listens anywhere else. */
const HOST = '127.0.0.1';

/** Another program may take a free port before the server does. */
const START_ATTEMPTS = 3;
const RESTART_PAUSE_MS = 500;
const DISK_WATCH_MS = 1000;

const SETTINGS = [
  ['--sqlite-pragma', 'journal_mode=WAL'],
  ['--sqlite-pragma', 'synchronous=NORMAL'],
  // With one partition, a batch never waits in one queue while a node polls another.
  ['--dynamic-config-value', 'matching.numTaskqueueReadPartitions=1'],
  ['--dynamic-config-value', 'matching.numTaskqueueWritePartitions=1'],
].flat();

/** `temporal` from PATH, on loopback. It is started again if it dies, and ends with this process. */
export class LocalServer {
  private port: number = 0;
  private keeper: ChildProcess | undefined;
  private ended: Promise<unknown> = Promise.resolve();
  private stopped: boolean = false;
  private diskWatch: NodeJS.Timeout | undefined;
  private readonly breaking: AbortController = new AbortController();

  constructor(
    private readonly folder: string,
    private readonly onStatus: (message: string) => void,
    private readonly onLaunch?: () => void,
  ) {}

  /** Aborted, with the error, once its disk is full. The server itself would try again for ever. */
  get broken(): AbortSignal {
    return this.breaking.signal;
  }

  /** Gives the server's address once it is ready. */
  async start(): Promise<string> {
    for (let attempt = 1; ; attempt++) {
      this.port = await freePort();
      const failure = await this.launch();
      if (!failure) break;
      if (failure.code !== 'system' || attempt === START_ATTEMPTS) throw failure;
      checkRoomIn(this.folder);
    }
    this.diskWatch = setInterval(() => {
      try {
        checkRoomIn(this.folder);
      } catch (error) {
        this.breaking.abort(error);
      }
    }, DISK_WATCH_MS).unref();
    void this.keepRunning();
    return `${HOST}:${this.port}`;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearInterval(this.diskWatch);
    this.keeper?.stdin?.destroy();
    await this.ended;
  }

  private async keepRunning(): Promise<void> {
    for (let said = ''; ;) {
      await this.ended;
      await sleep(RESTART_PAUSE_MS, undefined, { ref: false });
      if (this.stopped) return;
      const problem = (await this.launch())?.message ?? '';
      if (problem && problem !== said) this.warn(problem);
      said = problem;
    }
  }

  /** A server takes calls before it says so, and a short training may end and stop it in between. */
  private warn(problem: string): void {
    if (!this.stopped) this.onStatus(`warning: ${problem}`);
  }

  private launch(): Promise<NoisyError | undefined> {
    const command = [
      ...['temporal', 'server', 'start-dev', '--headless', '--log-level', 'never', ...SETTINGS],
      ...['--ip', HOST, '--port', String(this.port)],
      ...['--db-filename', join(this.folder, 'temporal.db')],
    ];
    const keeper = (this.keeper = fork(new URL('../dist/keeper.js', import.meta.url), command, {
      execArgv: [],
      silent: true,
      env: { ...process.env, TEMPORAL_VERSION_CHECK_DISABLED: '1' },
    }));
    let [pid, errors, missing] = [0, '', false];
    keeper.on('message', (message: KeeperMessage) => {
      if ('pid' in message) {
        pid = message.pid;
        this.onLaunch?.();
      } else missing = message.error === 'ENOENT';
    });
    keeper.stderr?.on('data', (text: Buffer) => (errors = (errors + text.toString()).slice(-500)));
    this.ended = once(keeper, 'close');
    return new Promise((resolve) => {
      // It prints its addresses once it is ready, and nothing before.
      keeper.stdout?.once('data', () => {
        this.onStatus(`started Temporal on ${HOST}:${this.port} as process ${pid}`);
        resolve(undefined);
      });
      keeper.on('close', () => {
        resolve(missing ? notInstalled() : didNotStart(errors));
      });
    });
  }
}

function notInstalled(): NoisyError {
  return new NoisyError(
    'bad-option',
    'a cluster needs the `temporal` command on PATH. Install it with ' +
      '`conda install -c conda-forge temporalio-cli` or `brew install temporal`, ' +
      'or name a running server with --temporal.',
  );
}

function didNotStart(errors: string): NoisyError {
  return new NoisyError('system', `Temporal did not start: ${errors.trim().replace(/\s+/g, ' ')}`);
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
