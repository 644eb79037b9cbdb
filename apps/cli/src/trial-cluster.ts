import { fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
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
  let running = nodes;
  const startNode = (address: string, folder: string): void => {
    const args = [
      ...['node', '--trial', folder, '--cluster', address],
      ...['--threads', String(Math.ceil(threads / nodes)), '--memory', `${memory / 2 ** 20}M`],
    ];
    const node = fork(new URL('../dist/main.js', import.meta.url), args, {
      env: { ...process.env, NOISY_TOKEN: token },
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      // Out of reach of the terminal's Ctrl-C, so that it can tidy up after this process.
      detached: true,
    });
    node.on('exit', () => {
      // No other node can join, as none has the token.
      if (--running > 0) return;
      console.error('error: every node of the trial cluster has ended.');
      process.exit(1);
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
