import { rmSync } from 'node:fs';
import { runNode } from '@noisy-channel/trainer/cluster';
import { Option, type Command } from 'commander';
import { clientAccess, withClientAccessOptions, type ClientAccessFlags } from '../access.js';
import { cacheFolder } from '../checkpoint-folder.js';
import { withExample } from '../help.js';
import { threadsOption } from '../options.js';
import { memoryOption, size } from '../sizes.js';

interface NodeFlags extends ClientAccessFlags {
  cluster: string;
  threads: number;
  memory?: number;
  cache?: string;
  cacheSize: number;
  /** The folder of the `--trial-cluster` that started this node, and which does the talking. */
  trial?: string;
}

const DEFAULT_CACHE_GIBIBYTES = 4;

export function define(command: Command): void {
  withExample(
    command,
    'noisy node --cluster lead.example:7400 --tls-ca cluster.crt --token-file token',
  )
    .description(
      'Work for the training command at an address, waiting for it and reconnecting as needed.',
    )
    .requiredOption('--cluster <address>', 'where the training command listens, as HOST:PORT')
    .addOption(threadsOption())
    .addOption(
      memoryOption('memory to stay within (default: 4G, or 300M a thread if that is more)'),
    )
    .option('--cache <folder>', 'where to keep shards (default: ~/.cache/noisy/shards)')
    .addOption(
      new Option('--cache-size <size>', 'how much to keep there')
        .argParser(size(1))
        .default(DEFAULT_CACHE_GIBIBYTES * 2 ** 30, `${DEFAULT_CACHE_GIBIBYTES}G`),
    );
  withClientAccessOptions(command)
    .addOption(new Option('--trial <folder>').hideHelp())
    .action(work);
}

function work(flags: NodeFlags): Promise<void> {
  if (flags.trial !== undefined) endWithParent(flags.trial);
  return runNode({
    address: flags.cluster,
    access: clientAccess(flags),
    threads: flags.threads,
    memory: flags.memory,
    cache: { folder: flags.trial ?? flags.cache ?? cacheFolder('shards'), limit: flags.cacheSize },
    onStatus: flags.trial ? undefined : console.error,
  });
}

/**
 * The channel to the parent closes however that ends. A trial's folder is named after a port that
 * was free, so no rerun would take it up.
 */
function endWithParent(folder: string): void {
  const end = (): never => {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    process.exit();
  };
  if (process.send && !process.connected) end();
  process.on('disconnect', end).channel?.unref();
}
