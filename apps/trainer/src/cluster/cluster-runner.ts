import { join } from 'node:path';
import { NoisyError, type CheckpointOptions, type Runner } from '@noisy-channel/core';
import {
  checkServerAccess,
  formatAddress,
  isLoopback,
  parseAddress,
  type Address,
  type ServerAccess,
} from '@noisy-channel/rpc';
import { localExecutor, runnerOn, type ThreadRunnerOptions } from '../runner.js';
import { expectTransfers } from '../shared-garbage.js';
import { Coordinator } from './coordinator.js';

export interface ClusterRunnerOptions extends ThreadRunnerOptions {
  /** Where to listen for nodes: `host:port`, or a port alone for loopback. */
  address: string;
  access?: ServerAccess;
  /** A running Temporal server. By default, `temporal` is started from PATH. */
  temporal?: string;
  /** Temporal's database is kept in the same folder. */
  checkpoints: CheckpointOptions;
  /** Hears the address as soon as nodes can join it, and a folder that is removed on closing. */
  onListening?: (address: string, folder: string) => void;
}

/** A runner that maps on the nodes that join it, and reduces on threads of its own. */
export async function createClusterRunner(options: ClusterRunnerOptions): Promise<Runner> {
  const { access = {}, onStatus = () => undefined } = options;
  const wanted = parseAddress(options.address);
  checkServerAccess(wanted.host, access);
  const server =
    options.temporal === undefined
      ? undefined
      : temporalServer(parseAddress(options.temporal), access);
  expectTransfers();
  const coordinator = new Coordinator(localExecutor(options), onStatus);
  const { Scheduler } = await importScheduler();
  const address = await coordinator.listen(wanted, access);
  try {
    // Only one process can listen on a port, so no other is using this folder.
    const folder = join(options.checkpoints.folder, `cluster-${address.port}`);
    options.onListening?.(formatAddress(address), folder);
    // The corpus is read while the server starts.
    await new Promise<unknown>((resolve, reject) => {
      const onLaunch = (): void => {
        resolve(undefined);
      };
      const starting = Scheduler.start({ folder, server, onStatus, onLaunch });
      coordinator.lead(starting, folder);
      starting.then(resolve, reject);
    });
  } catch (error) {
    await coordinator.close();
    throw error;
  }
  return runnerOn(coordinator, options);
}

function temporalServer(
  address: Address,
  { insecure }: ServerAccess,
): { address: string; needsTls: boolean } {
  return { address: formatAddress(address), needsTls: !isLoopback(address.host) && !insecure };
}

async function importScheduler(): Promise<typeof import('@noisy-channel/cluster')> {
  try {
    return await import('@noisy-channel/cluster');
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw cause;
    throw new NoisyError(
      'bad-option',
      'leading a cluster needs one more package. Install it beside this one: npm install @noisy-channel/cluster',
      { cause },
    );
  }
}
