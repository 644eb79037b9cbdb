import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** One program to run, without a shell. Paths are relative to the scratch folder. */
export interface Step {
  command: string[];
  stdin?: string;
  stdout?: string;
  env?: Record<string, string>;
}

export interface Cost {
  /** User and system time of all threads and child processes. */
  cpuSeconds: number;
  wallSeconds: number;
  /** The largest resident set of any one process. */
  peakBytes: number;
}

/** The cost of steps that run one after the other. */
export function totalCost(costs: readonly Cost[]): Cost {
  return {
    cpuSeconds: costs.reduce((sum, cost) => sum + cost.cpuSeconds, 0),
    wallSeconds: costs.reduce((sum, cost) => sum + cost.wallSeconds, 0),
    peakBytes: Math.max(...costs.map((cost) => cost.peakBytes)),
  };
}

/** Runs a step under GNU time. Its standard output goes to the file `stdout`, by default "output". */
export function measure(folder: string, { command, stdin, stdout = 'output', env }: Step): Cost {
  const [report, log] = [join(folder, 'time.log'), join(folder, 'stderr.log')];
  const streams = [
    openSync(stdin === undefined ? '/dev/null' : resolve(folder, stdin), 'r'),
    openSync(resolve(folder, stdout), 'w'),
    openSync(log, 'w'),
  ];
  const started = performance.now();
  const { status, error } = spawnSync('time', ['-f', '%U %S %M', '-o', report, ...command], {
    cwd: folder,
    stdio: streams,
    env: { ...process.env, ...env },
  });
  const wallSeconds = (performance.now() - started) / 1000;
  for (const stream of streams) closeSync(stream);
  if (error) throw new Error('the benchmarks need GNU time on PATH', { cause: error });
  if (status !== 0) {
    throw new Error(`${command.join(' ')} failed:\n${readFileSync(log, 'utf8').slice(-2000)}`);
  }
  const [user, system, kibibytes] = readFileSync(report, 'utf8').split(' ').map(Number);
  return { cpuSeconds: user + system, wallSeconds, peakBytes: kibibytes * 1024 };
}
