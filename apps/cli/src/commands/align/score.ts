import { loadAligner, streamScores } from '@noisy-channel/align';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { print } from '../../io.js';
import { jsonOption } from '../../options.js';
import { withRunner, withTrainingOptions, type TrainingFlags } from '../../training.js';
import {
  pairInput,
  textOptions,
  withPairArguments,
  withSyntaxOptions,
  type SyntaxFlags,
} from './text.js';

interface Flags extends TrainingFlags, SyntaxFlags {
  json?: boolean;
}

export function defineScore(command: Command): void {
  withExample(command, 'noisy align score fr-en.align crawl.fr crawl.en > crawl.scores')
    .description('Print how well each pair translates, in nats a token. Higher is better.')
    .argument('<model>', 'from align train')
    .addOption(jsonOption());
  withTrainingOptions(withSyntaxOptions(withPairArguments(command))).action(score);
}

async function score(
  path: string,
  source: string,
  target: string | undefined,
  flags: Flags,
): Promise<void> {
  const aligner = loadAligner(path);
  const format = (value: number): string =>
    flags.json ? `{"score":${value.toFixed(4)}}\n` : `${value.toFixed(4)}\n`;
  await withRunner(flags, async (runner) => {
    const options = await textOptions(flags, runner);
    for await (const scores of streamScores(aligner, pairInput(source, target), options)) {
      await print(Array.from(scores, format).join(''));
    }
  });
}
