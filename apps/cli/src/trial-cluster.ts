import { fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { ClusterRunnerOptions } from '@noisy-channel/trainer/cluster';
import type { TrainingFlags } from './training.js';

/** Settings for a cluster on a free loopback port, whose nodes share this machine's cores. */
export function trialSettings({
  trialCluster: nodes = 1,
  threads,
  memory,
  insecure,
}: TrainingFlags): Pick<ClusterRunnerOptions, 'address' | 'access' | 'onListening'> {
  const token = randomBytes(32).toString('hex');
  const startNode = (address: string, folder: string): void => {
    const args = [
      ...['node', '--trial', '--cluster', address, '--cache', join(folder, 'trial-cache')],
      ...['--threads', String(Math.ceil(threads / nodes)), '--memory', `${memory / 2 ** 20}M`],
    ];
    const node = fork(new URL('main.js', import.meta.url), args, {
      env: { ...process.env, NOISY_TOKEN: token },
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    node.unref();
    node.channel?.unref();
  };
  return {
    address: '127.0.0.1:0',
    access: { token, insecure },
    onListening(address, folder) {
      for (let node = 0; node < nodes; node++) startNode(address, folder);
    },
  };
}
