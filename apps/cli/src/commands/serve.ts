import { serve, SERVER_DEFAULTS, type ServerOptions } from '@noisy-channel/decoder/server';
import type { Command } from 'commander';
import { serverAccess, withServerAccessOptions, type ServerAccessFlags } from '../access.js';
import { withExample } from '../help.js';
import { print } from '../io.js';
import { choiceOption, decimal, integer, threadsOption } from '../options.js';

export function define(command: Command): void {
  const defaults = SERVER_DEFAULTS;
  const port = integer(0, 65535);
  const seconds = decimal(0.001, 86_400);
  withExample(command, 'noisy serve de-en.noisy english.arpa --web 8080')
    .description('Serve models over gRPC. A model is replaced when its file changes.')
    .argument('<models...>', 'model files, each named after its file without the extension')
    .option('--host <host>', 'the address to listen on', defaults.host)
    .option('--port <port>', 'the gRPC port; 0 takes any free one', port, defaults.port)
    .option('--web <port>', 'also serve a page that shows how the models decide', port)
    .option('--metrics <port>', 'also serve Prometheus metrics at /metrics', port)
    .addOption(threadsOption().default(defaults.threads, 'every core, and at least 2'))
    .option(
      '--queue <count>',
      'how many requests may wait for a thread',
      integer(0),
      defaults.queue,
    )
    .option(
      '--streams <count>',
      'how many streaming calls may be open',
      integer(0),
      defaults.streams,
    )
    .option(
      '--time-limit <seconds>',
      'stop any search after this long',
      seconds,
      defaults.timeLimit,
    )
    .option(
      '--drain <seconds>',
      'how long calls get to finish after SIGTERM',
      seconds,
      defaults.drain,
    )
    .addOption(
      choiceOption('--log-level <level>', 'error leaves out the line for each call', [
        'info',
        'error',
        'silent',
      ]).default(defaults.logLevel),
    );
  withServerAccessOptions(command).action(run);
}

async function run(paths: string[], flags: ServerOptions & ServerAccessFlags): Promise<void> {
  const server = await serve(paths, { ...flags, access: serverAccess(flags) });
  const signalled = new Promise<void>((resolve) => {
    // With the handlers gone, a second signal ends the process at once.
    const stop = (): void => {
      process.off('SIGTERM', stop).off('SIGINT', stop);
      resolve();
    };
    process.on('SIGTERM', stop).on('SIGINT', stop);
  });
  const places = { gRPC: server.address, web: server.webUrl, metrics: server.metricsUrl };
  await print(
    Object.entries(places)
      .flatMap(([name, place]) => (place ? `${name}: ${place}\n` : []))
      .join(''),
  );
  await signalled;
  await server.close();
}
