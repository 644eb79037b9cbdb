import { Readable } from 'node:stream';
import type { Bench, Suite } from '../bench.js';
import { millisecondsFor, withServer } from '../serving.js';
import { featuresOf, type Feature } from './interfaces/features.js';

const CALLS_AT_ONCE = 8;
const STARTS = 15;

async function timeEachWay(bench: Bench, feature: Feature): Promise<string[][]> {
  const threads = ['--threads', String(bench.threads)];
  const model = bench.path(feature.name);
  const { length } = feature.items;
  const inputs = [1, length / 10, length].map((count) => feature.items.slice(0, count));
  const rows = inputs.map((items) => [feature.name, String(items.length)]);
  for (const [at, items] of inputs.entries()) {
    const library = await millisecondsFor(async () => {
      const answer = await feature.load(model);
      for (const item of items) await answer(item);
    });
    const [before, after] = feature.command(items);
    const command =
      1000 * bench.run(bench.noisy(...before, model, ...after, ...threads)).wallSeconds;
    rows[at].push(library.toFixed(0), command.toFixed(0));
  }
  await withServer([model, ...threads], async (client) => {
    for (const [at, items] of inputs.entries()) {
      const waiting = items.values();
      const caller = async (): Promise<void> => {
        for (const item of waiting) await feature.call(client, item);
      };
      const served = await millisecondsFor(() =>
        Promise.all(Array.from({ length: CALLS_AT_ONCE }, caller)),
      );
      const stream = feature.stream?.(client, items);
      const streamed = stream && (await millisecondsFor(() => Readable.from(stream).toArray()));
      rows[at].push(served.toFixed(0), streamed?.toFixed(0) ?? '');
    }
  });
  return rows;
}

export const interfaces: Suite = {
  async 'interfaces/decoding'(bench) {
    const rows: string[][] = [];
    for (const feature of featuresOf(bench)) {
      bench.run(bench.noisy(...feature.training, '-o', feature.name));
      rows.push(...(await timeEachWay(bench, feature)));
    }
    bench.table(
      'Wall milliseconds',
      ['Feature', 'Items', 'Library', 'Command', 'gRPC calls', 'gRPC stream'],
      rows,
    );
  },

  'interfaces/training'(bench) {
    const sizes = [100, 2900, 29_000];
    const commands = [
      'lm train fr',
      'align train fr en',
      'mt train fr en --tokenized',
      'order train fr --method classes',
      'corpus filter fr en',
    ];
    const columns = sizes.map((size) => {
      for (const side of ['fr', 'en'])
        bench.writeLines(side, bench.lines(bench.data(`multi30k/train.${side}`)).slice(0, size));
      const options = ['-o', 'result', '--threads', String(bench.threads)];
      return commands.map((command) =>
        bench.run(bench.noisy(...command.split(' '), ...options)).wallSeconds.toFixed(2),
      );
    });
    const rows = commands.map((command, at) => [command, ...columns.map((times) => times[at])]);
    bench.table('Wall seconds', ['Command', ...sizes.map((size) => `${size} lines`)], rows);
  },

  'interfaces/start'(bench) {
    for (const side of ['fr', 'en'])
      bench.writeLines(side, bench.lines(bench.data(`multi30k/train.${side}`)).slice(0, 20));
    bench.writeLines('line', bench.lines('fr').slice(0, 1));
    bench.run(bench.noisy('mt', 'train', 'fr', 'en', '--tokenized', '-o', 'system'));
    const quickest = (command: string[]): number =>
      1000 * Math.min(...Array.from({ length: STARTS }, () => bench.run(command).wallSeconds));
    const bare = quickest([process.execPath, '-e', '0']);
    const commands = [
      '--help',
      'eval bleu en en',
      'lm train fr -o lm',
      'lm score lm line',
      'align train fr en',
      'mt translate system line',
    ];
    const rows = commands.map((command) => {
      const time = quickest(bench.noisy(...command.split(' ')));
      return [`noisy ${command}`, time.toFixed(0), (time / bare).toFixed(1)];
    });
    bench.table(
      'Tiny jobs',
      ['Command', 'Wall ms', 'Ratio'],
      [['node -e 0', bare.toFixed(0), '1.0'], ...rows],
    );
  },
};
