import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { withExample } from './help.js';
import { addSubcommands, type Subcommands } from './subcommands.js';

interface CommandModule {
  define(command: Command): void;
  subcommands?: Subcommands;
}

/** Only the command that runs is loaded, so a small job does not wait for the others' imports. */
const COMMANDS: [name: string, summary: string, load: () => Promise<CommandModule>][] = [
  ['corpus', 'prepare text for training', () => import('./commands/corpus.js')],
  ['eval', 'score an output against its reference', () => import('./commands/eval.js')],
  ['lm', 'train and query language models', () => import('./commands/lm.js')],
  ['align', 'align the words of parallel text', () => import('./commands/align.js')],
  ['mt', 'train and run translation systems', () => import('./commands/mt.js')],
  ['phrase', 'build phrase tables', () => import('./commands/phrase.js')],
  ['order', 'put bags of words in order', () => import('./commands/order.js')],
  ['serve', 'serve models over gRPC', () => import('./commands/serve.js')],
  ['node', 'work for a training command on another machine', () => import('./commands/node.js')],
  ['asr', 'train and run speech recognisers', () => import('./commands/asr.js')],
  ['inspect', 'describe a model file', () => import('./commands/inspect.js')],
];

async function run(args: string[]): Promise<void> {
  const { version } = createRequire(import.meta.url)('../package.json') as { version: string };
  const program = withExample(
    new Command('noisy')
      .description(
        'Statistical language models, word alignment, translation and speech recognition.',
      )
      .version(version)
      .exitOverride(),
    'noisy mt train train.de train.en -o de-en.noisy --tokenized',
  );
  const [wanted, wantedBelow] = args[0] === 'help' ? [args[1]] : args;
  for (const [name, summary, load] of COMMANDS) {
    const command = program.command(name).summary(summary);
    if (name !== wanted) continue;
    const loaded = await load();
    loaded.define(command);
    await addSubcommands(command, loaded.subcommands ?? {}, wantedBelow);
  }
  await program.parseAsync(args, { from: 'user' });
}

/** Reports a failure and gives the exit status: 2 if the user can mend it, else 1. */
async function report(error: unknown): Promise<number> {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const { NoisyError } = await import('@noisy-channel/core');
  if (!(error instanceof NoisyError)) throw error;
  console.error(`error: ${error.message}`);
  return error.code === 'system' ? 1 : 2;
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has seen enough.
  if (error.code === 'EPIPE') process.exit(0);
  console.error(`error: cannot write the output: ${error.message}`);
  process.exit(1);
});

try {
  await run(process.argv.slice(2));
} catch (error) {
  process.exitCode = await report(error);
}
