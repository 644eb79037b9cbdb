import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { Bench, type Suite } from './bench.js';
import { alignment } from './suites/alignment.js';
import { interfaces } from './suites/interfaces.js';
import { lm } from './suites/lm.js';
import { search } from './suites/search.js';
import { cluster } from './suites/cluster.js';
import { ordering } from './suites/ordering.js';
import { server } from './suites/server.js';
import { speech } from './suites/speech.js';
import { translation } from './suites/translation.js';

const SUITES: Suite[] = [
  lm,
  alignment,
  search,
  cluster,
  ordering,
  server,
  speech,
  translation,
  interfaces,
];

const benchmarks = SUITES.flatMap((suite) => Object.entries(suite));

const program: Command = new Command('npm run bench --')
  .description('Runs Noisy Channel, then each peer found on PATH, on the data in NOISY_DATA.')
  .argument('[names...]', 'benchmarks, or whole areas; all by default')
  .option('--threads <count>', 'threads for every contender', Number, 1)
  .addHelpText('after', `\nBenchmarks:\n${benchmarks.map(([name]) => `  ${name}`).join('\n')}`)
  .parse();

const data = process.env.NOISY_DATA;
if (!data) program.error('Set NOISY_DATA to the folder that holds the data sets.');

const chosen = program.args.flatMap((wanted) => {
  const matching = benchmarks.filter(([name]) => `${name}/`.startsWith(`${wanted}/`));
  return matching.length > 0 ? matching : program.error(`No benchmark ${wanted}: see --help.`);
});

for (const [, benchmark] of chosen.length > 0 ? chosen : benchmarks) {
  const folder = mkdtempSync(join(tmpdir(), 'noisy-bench-'));
  try {
    await benchmark(new Bench(data, folder, program.opts<{ threads: number }>().threads));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
