import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Bench, Suite } from '../bench.js';
import type { Cost } from '../measure.js';

const ADDRESS = '127.0.0.1:7499';
const NODES = 2;

/** The cluster that the sizing table is for. */
const LARGE = { pairs: 100e6, nodes: 32, threads: 8, bytesPerSecond: 10e9 / 8 };

export const cluster: Suite = {
  'cluster/align-100k': (bench) => {
    compareAlignment(bench, 'hansards');
  },
  'cluster/align-full': (bench) => {
    compareAlignment(bench, 'hansards-full');
  },
  'cluster/sizing': sizing,
};

/** Runs a training command on one-thread nodes with empty caches. Its cost includes starting Temporal. */
function onNodes(
  bench: Bench,
  args: string[],
  stdout?: string,
  nodeOptions: string[] = [],
): { cost: Cost; usage: string } {
  const nodes = Array.from({ length: NODES }, (_, node) => {
    const options = ['--threads', '1', '--cache', bench.path(`cache-${args[0]}-${node}`)];
    const [program, ...rest] = bench.noisy('node', '--cluster', ADDRESS, ...options);
    return spawn(program, [...rest, ...nodeOptions], { stdio: 'ignore' });
  });
  try {
    const cost = bench.run({ command: training(bench, ...args, '--cluster', ADDRESS), stdout });
    return { cost, usage: /^cluster: (.*)$/m.exec(bench.read('stderr.log'))?.[1] ?? '' };
  } finally {
    for (const node of nodes) node.kill();
  }
}

function training(bench: Bench, ...args: string[]): string[] {
  return bench.noisy(
    ...args,
    '--threads',
    String(NODES),
    '--checkpoints',
    bench.path('checkpoints'),
  );
}

function compareAlignment(bench: Bench, set: string): void {
  if (!bench.has('temporal')) return;
  const align = ['align', 'train', bench.data(set, 'train.fr'), bench.data(set, 'train.en')];
  const local = bench.run({ command: training(bench, ...align), stdout: 'local' });
  const { cost, usage } = onNodes(bench, align, 'remote');
  if (!readFileSync(bench.path('local')).equals(readFileSync(bench.path('remote')))) {
    throw new Error("the cluster's links differ from the local ones");
  }
  const row = (name: string, { wallSeconds }: Cost): string[] => [
    name,
    wallSeconds.toFixed(1),
    (wallSeconds / local.wallSeconds).toFixed(2),
  ];
  bench.table(
    `Aligning ${set}`,
    ['', 'Wall s', 'Ratio'],
    [row('two local threads', local), row('two one-thread nodes', cost)],
  );
  console.log(`${usage}\n`);
}

function sizing(bench: Bench): void {
  if (!bench.has('temporal')) return;
  const [source, target] = ['train.fr', 'train.en'].map((name) => bench.data('hansards', name));
  const scale = LARGE.pairs / (readFileSync(source, 'utf8').split('\n').length - 1);
  // Among many nodes a shard seldom meets the same one twice, so these get next to no cache.
  const measure = (args: string[], stdout?: string): Usage =>
    parseUsage(onNodes(bench, args, stdout, ['--cache-size', '1M']).usage);
  const stages = [
    measure(['align', 'train', source, target], 'links'),
    measure(['phrase', 'train', source, target, 'links', '-o', 'table']),
    measure(['lm', 'train', target, '-o', 'lm']),
  ];
  const header = ['', 'align train', 'phrase train', 'lm train'];
  const row = (name: string, digits: number, figure: (usage: Usage) => number): string[] => [
    name,
    ...stages.map((usage) => figure(usage).toFixed(digits)),
  ];
  bench.table('Measured on 100,000 pairs', header, [
    row('Shards mapped, in all rounds', 0, (usage) => usage.shards),
    row('Node CPU s a shard', 3, (usage) => usage.nodeSeconds / usage.shards),
    row('MB sent a shard', 2, (usage) => usage.sent / usage.shards),
    row('MB received a shard', 2, (usage) => usage.received / usage.shards),
    row('Coordinator CPU s a shard', 3, (usage) => usage.ownSeconds / usage.shards),
    row('Of that, on its main thread', 3, (usage) => usage.mainSeconds / usage.shards),
    row('MB of parameters a node', 0, (usage) => usage.parameters / NODES),
  ]);
  const megabytes = (usage: Usage): number => scale * (usage.received + usage.sent);
  bench.table('100M pairs on 32 nodes of 8 threads', header, [
    row('Shards mapped, thousands', 0, (usage) => (scale * usage.shards) / 1000),
    row('GB through the coordinator', 0, (usage) => megabytes(usage) / 1000),
    row(
      'Minutes of the nodes',
      1,
      (usage) => (scale * usage.nodeSeconds) / (LARGE.nodes * LARGE.threads) / 60,
    ),
    row(
      "Minutes of the coordinator's 10 Gbit/s link",
      1,
      (usage) => (1e6 * megabytes(usage)) / LARGE.bytesPerSecond / 60,
    ),
    row(
      "Minutes of the coordinator's 8 reducing threads",
      1,
      (usage) => (scale * (usage.ownSeconds - usage.mainSeconds)) / LARGE.threads / 60,
    ),
    row("Minutes of the coordinator's main thread", 1, (usage) => (scale * usage.mainSeconds) / 60),
  ]);
}

const USAGE_FIGURES = [
  'shards',
  'rounds',
  'sent',
  'parameters',
  'received',
  'nodeSeconds',
  'ownSeconds',
  'mainSeconds',
] as const;

type Usage = Record<(typeof USAGE_FIGURES)[number], number>;

/** Reads the line that a coordinator ends with. */
function parseUsage(line: string): Usage {
  const figures = line.match(/\d+(\.\d+)?/g) ?? [];
  if (figures.length !== USAGE_FIGURES.length) throw new Error(`cannot read "${line}"`);
  return Object.fromEntries(USAGE_FIGURES.map((name, at) => [name, Number(figures[at])])) as Usage;
}
