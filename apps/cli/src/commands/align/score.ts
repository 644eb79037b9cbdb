import { loadAligner, streamScores } from '@noisy-channel/align';
import type { Command } from 'commander';
import { withServerOption, type ServerFlags } from '../../answering.js';
import { withExample } from '../../help.js';
import { print } from '../../io.js';
import { jsonOption } from '../../options.js';
import { withRunner, withTrainingOptions, type TrainingFlags } from '../../training.js';
import { alignOnServer, LOCAL_ONLY } from './remote.js';
import {
  pairInput,
  textOptions,
  withPairArguments,
  withSyntaxOptions,
  type SyntaxFlags,
} from './text.js';

interface Flags extends TrainingFlags, SyntaxFlags, ServerFlags {
  json?: boolean;
}

export function defineScore(command: Command): void {
  withExample(command, 'noisy align score fr-en.align crawl.fr crawl.en > crawl.scores')
    .description('Print how well each pair translates, in nats a token. Higher is better.')
    .argument('<model>', 'from align train')
    .addOption(jsonOption());
  withTrainingOptions(withSyntaxOptions(withPairArguments(command)));
  withServerOption(command, ...LOCAL_ONLY).action(score);
}

async function score(
  path: string,
  source: string,
  target: string | undefined,
  flags: Flags,
): Promise<void> {
  const input = pairInput(source, target);
  const format = (value: number): string =>
    flags.json ? `{"score":${value.toFixed(4)}}` : value.toFixed(4);
  if (flags.server !== undefined)
    return alignOnServer(flags.server, path, input, flags, (answer) => format(answer.score));
  const aligner = loadAligner(path);
  await withRunner(flags, async (runner) => {
    const options = await textOptions(flags, runner);
    for await (const scores of streamScores(aligner, input, options)) {
      await print(Array.from(scores, (value) => `${format(value)}\n`).join(''));
    }
  });
}
