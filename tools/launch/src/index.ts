import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';

/** The script that runs the `noisy` command under `node`. */
export const NOISY: string = createRequire(import.meta.url).resolve(
  '@noisy-channel/cli/bin/noisy.js',
);

export interface LaunchedServer {
  address: string;
  webUrl?: string;
  metricsUrl?: string;
  pid: number;
  /** Sends SIGTERM and gives the exit status. */
  stop(): Promise<number | null>;
}

/**
 * Starts `noisy serve` on a free loopback port.
 * @param onLog Takes the server's whole log; without it, only errors are logged, to standard error.
 */
export async function startServer(
  args: string[],
  onLog?: (text: string) => void,
): Promise<LaunchedServer> {
  const settings = ['--port', '0', '--log-level', onLog ? 'info' : 'error'];
  const server = spawn(process.execPath, [NOISY, 'serve', ...settings, ...args]);
  server.stderr
    .setEncoding('utf8')
    .on('data', onLog ?? ((text: string) => process.stderr.write(text)));
  const closed = once(server, 'close').then(([status]) => status as number | null);
  const printed = await Promise.race([once(server.stdout, 'data').then(String), closed]);
  if (typeof printed !== 'string')
    throw new Error(`noisy serve ended with status ${String(printed)}`);
  const place = (name: string): string | undefined =>
    new RegExp(`^${name}: (.*)$`, 'm').exec(printed)?.[1];
  return {
    address: place('gRPC') ?? '',
    webUrl: place('web'),
    metricsUrl: place('metrics'),
    pid: server.pid ?? 0,
    stop() {
      // A second signal would cut the draining short.
      if (!server.killed) server.kill();
      return closed;
    },
  };
}
