import { readFileSync } from 'node:fs';
import type { TestContext } from 'node:test';
import { Program, until } from './program.js';

/** A server that stands for a user's own deployment. */
export function startTemporal(check: TestContext, port: number, database: string): Program {
  const settings = ['--ip', '127.0.0.1', '--port', String(port), '--db-filename', database];
  const command = ['temporal', 'server', 'start-dev', '--headless', ...settings];
  return new Program(check, command, { env: { TEMPORAL_VERSION_CHECK_DISABLED: '1' } });
}

/** The process id of the server that a coordinator has started. */
export async function temporalOf(lead: Program): Promise<number> {
  return Number((await lead.says(/started Temporal .* as process (\d+)/))[1]);
}

export async function temporalEnds(lead: Program): Promise<void> {
  const pid = await temporalOf(lead);
  await until(
    () => !isRunning(pid),
    () => 'Temporal to end with its coordinator',
  );
}

function isRunning(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
