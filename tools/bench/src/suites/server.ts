import { loadSystem, TextTranslator } from '@noisy-channel/phrase';
import type { Bench, Suite } from '../bench.js';
import {
  millisecondsFor,
  multi30kSystem,
  quantile,
  residentMegabytes,
  withServer,
} from '../serving.js';
import { soak } from './server-soak.js';

export const server: Suite = {
  'server/throughput': throughput,
  'server/latency': latency,
  'server/memory': memory,
  'server/soak': soak,
};

/** Both sides start cold. Client, server and workers share the machine's cores. */
async function throughput(bench: Bench): Promise<void> {
  const { system, lines } = multi30kSystem(bench);
  const many = Array.from({ length: 20 }, () => lines).flat();
  bench.write('input', `${many.join('\n')}\n`);
  const threads = ['--threads', String(bench.threads)];
  const local = bench.run(bench.noisy('mt', 'translate', system, 'input', ...threads)).wallSeconds;
  const texts: string[] = [];
  const streamed = await withServer([system, ...threads], (client) =>
    millisecondsFor(async () => {
      for await (const { translations } of client.translateStream(many.map((text) => ({ text })))) {
        texts.push(`${translations[0].text}\n`);
      }
    }),
  );
  if (texts.join('') !== bench.read()) throw new Error('the server and the command disagree');
  const rates = [many.length / local, (1000 * many.length) / streamed];
  bench.table(
    `${many.length} Multi30k sentences, threads: ${bench.threads}`,
    ['', 'Sentences/s', 'Share'],
    ['mt translate', 'TranslateStream'].map((name, row) => [
      name,
      rates[row].toFixed(0),
      `${((100 * rates[row]) / rates[0]).toFixed(0)}%`,
    ]),
  );
}

/** Each sentence goes through the library and through a call; the second pass is the one kept. */
async function latency(bench: Bench): Promise<void> {
  const { system, lines } = multi30kSystem(bench);
  const translator = new TextTranslator(loadSystem(system));
  const [direct, called]: number[][] = [[], []];
  await withServer([system, '--threads', String(bench.threads)], async (client) => {
    for (const [index, text] of [...lines, ...lines].entries()) {
      direct[index % lines.length] = await millisecondsFor(() => translator.translate(text));
      called[index % lines.length] = await millisecondsFor(() => client.translate({ text }));
    }
  });
  const added = called.map((time, index) => time - direct[index]);
  bench.table(
    'One Multi30k sentence at a time',
    ['', 'Median ms', 'p99 ms'],
    Object.entries({ Library: direct, Translate: called, 'Added by the call': added }).map(
      ([name, times]) => [name, ...[0.5, 0.99].map((share) => quantile(times, share).toFixed(2))],
    ),
  );
}

async function memory(bench: Bench): Promise<void> {
  bench.run(bench.noisy('lm', 'train', bench.data('eltec-eng/train.txt'), '-o', 'novels.noisy'));
  const lines = bench.read(bench.data('eltec-eng/test.txt')).split('\n').slice(0, 3200);
  const rows: string[][] = [];
  for (const threads of ['1', '4']) {
    await withServer(
      [bench.path('novels.noisy'), '--threads', threads],
      async (client, running) => {
        for (let at = 0; at < lines.length; at += 32) {
          await Promise.all(lines.slice(at, at + 32).map((text) => client.score({ text })));
        }
        const [{ bytes }] = (await client.listModels()).models;
        rows.push([threads, (bytes / 1e6).toFixed(0), residentMegabytes(running).toFixed(0)]);
      },
    );
  }
  bench.table('Serving a 5-gram model of eltec-eng', ['Threads', 'Model MB', 'Server MB'], rows);
}
