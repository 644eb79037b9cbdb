// Runs a program for as long as this process's standard input stays open. The system closes that
// however the parent ends, so not even a SIGKILL leaves a server behind that holds the database.
import { spawn } from 'node:child_process';

export type KeeperMessage = { pid: number } | { error: string | undefined };

const [program, ...args] = process.argv.slice(2);
const tell = (message: KeeperMessage): unknown => process.send?.(message, () => undefined);

const child = spawn(program, args, { stdio: ['ignore', 'inherit', 'inherit'] });
if (child.pid !== undefined) tell({ pid: child.pid });
child.on('error', (error: NodeJS.ErrnoException) => tell({ error: error.code }));
child.on('close', () => process.stdin.destroy());

process.stdin.on('close', () => child.kill('SIGKILL')).resume();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(signal, () => child.kill('SIGKILL'));
