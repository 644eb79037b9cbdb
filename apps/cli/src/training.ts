import {
  DEFAULT_CHECKPOINT_INTERVAL,
  DEFAULT_MEMORY,
  NoisyError,
  type CheckpointOptions,
  type Runner,
} from '@noisy-channel/core';
import { createRunner, type ThreadRunnerOptions } from '@noisy-channel/trainer';
import { Option, type Command } from 'commander';
import { serverAccess, withServerAccessOptions, type ServerAccessFlags } from './access.js';
import { checkpointFolder, trainingName } from './checkpoint-folder.js';
import { decimal, integer, threadsOption } from './options.js';
import { showProgress } from './progress.js';
import { memoryOption } from './sizes.js';

/** The options that say where training runs. None of them changes the model. */
export interface TrainingFlags extends ServerAccessFlags {
  threads: number;
  memory: number;
  checkpoints?: string;
  checkpointEvery: number;
  cluster?: string;
  trialCluster?: number;
  temporal?: string;
  /** Stands for all the other arguments and options. */
  trainingName: string;
}

type Options = ThreadRunnerOptions & { checkpoints: CheckpointOptions };

const MAX_TRIAL_NODES = 64;

export function withTrainingOptions(command: Command): Command {
  const before = command.options.length;
  command
    .optionsGroup('Where training runs:')
    .addOption(threadsOption())
    .addOption(
      memoryOption('memory to stay within; the rest spills to TMPDIR').default(
        DEFAULT_MEMORY,
        `${DEFAULT_MEMORY / 2 ** 30}G`,
      ),
    )
    .option(
      '--checkpoints <folder>',
      'where a killed run resumes from (default: ~/.cache/noisy/checkpoints)',
    )
    .option(
      '--checkpoint-every <seconds>',
      'save a round at least this often; 0 saves them all',
      decimal(0),
      DEFAULT_CHECKPOINT_INTERVAL,
    )
    .option('--cluster <address>', 'listen at HOST:PORT and train on the nodes that join')
    .addOption(
      new Option('--trial-cluster <nodes>', 'train on this many nodes, started on this machine')
        .argParser(integer(1, MAX_TRIAL_NODES))
        .conflicts(['cluster', 'tlsCert', 'tlsKey', 'tokenFile']),
    )
    .option('--temporal <address>', 'use this Temporal server instead of starting one');
  withServerAccessOptions(command).optionsGroup('Options:');
  const placement = command.options.slice(before).map((option) => option.attributeName());
  return command.hook('preAction', () => {
    command.setOptionValue('trainingName', trainingName(command, placement));
  });
}

/** Lends `train` a runner that shows its progress and resumes after a kill, and closes it afterwards. */
export async function withRunner<T>(
  flags: TrainingFlags,
  train: (runner: Runner, log: (message: string) => void) => Promise<T>,
): Promise<T> {
  const progress = await showProgress();
  const runner = await startRunner(flags, {
    threads: flags.threads,
    memory: flags.memory,
    checkpoints: {
      folder: checkpointFolder(flags.checkpoints, flags.trainingName),
      interval: flags.checkpointEvery,
    },
    onProgress: progress.update,
    onStatus: progress.log,
  });
  try {
    return await train(runner, progress.log);
  } finally {
    progress.stop();
    await runner.close();
  }
}

async function startRunner(flags: TrainingFlags, options: Options): Promise<Runner> {
  const { cluster, trialCluster, temporal } = flags;
  if (cluster === undefined && trialCluster === undefined) {
    if (temporal === undefined) return createRunner(options);
    throw new NoisyError('bad-option', '--temporal schedules a cluster. Give --cluster too.');
  }
  const { createClusterRunner } = await import('@noisy-channel/trainer/cluster');
  if (cluster !== undefined) {
    return createClusterRunner({
      ...options,
      temporal,
      address: cluster,
      access: serverAccess(flags),
    });
  }
  const { trialSettings } = await import('./trial-cluster.js');
  return createClusterRunner({
    ...options,
    temporal,
    ...trialSettings(flags),
  });
}
