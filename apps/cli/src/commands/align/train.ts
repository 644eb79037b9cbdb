import {
  applyAligner,
  DIRECTIONS,
  formatLinks,
  linksOfPair,
  loadAligner,
  MAX_ITERATIONS,
  MODEL_NAMES,
  readDictionary,
  readPairs,
  saveAligner,
  SYMMETRIZATIONS,
  trainAligner,
  type AlignerOptions,
  type Alignment,
  type ApplyOptions,
  type Link,
  type PairInput,
  type Symmetrization,
} from '@noisy-channel/align';
import { checkWritable, NoisyError } from '@noisy-channel/core';
import type { Links, ParallelCorpus } from '@noisy-channel/corpus';
import type { Command } from 'commander';
import { withServerOption, type ServerFlags } from '../../answering.js';
import { withExample } from '../../help.js';
import { print, textInput } from '../../io.js';
import { choiceOption, decimal, integer, jsonOption } from '../../options.js';
import { withRunner, withTrainingOptions, type TrainingFlags } from '../../training.js';
import { alignOnServer, LOCAL_ONLY } from './remote.js';
import {
  pairInput,
  textOptions,
  withPairArguments,
  withSyntaxOptions,
  type SyntaxFlags,
} from './text.js';

interface Flags extends TrainingFlags, SyntaxFlags {
  output?: string;
  symmetrize?: Symmetrization;
  threshold?: number;
  dictionary?: string;
  confidence?: boolean;
  json?: boolean;
}

type TrainFlags = Flags & Pick<AlignerOptions, 'model' | 'direction' | 'iterations'>;

export function defineTrain(command: Command): void {
  const directions = 'forward gives each target word at most one link, backward each source word';
  withExample(command, 'noisy align train corpus.fr corpus.en -o fr-en.align > corpus.links')
    .description('Learn an aligner, and print the links of each pair: i-j, from 0, source first.')
    .option('-o, --output <model>', 'save the aligner')
    .addOption(choiceOption('--model <name>', 'joint is the best', MODEL_NAMES).default('joint'))
    .addOption(choiceOption('--direction <way>', directions, DIRECTIONS).default('both'))
    .option('--iterations <count>', "passes of the model's last stage", integer(1, MAX_ITERATIONS));
  withAligningOptions(command).action(
    (source: string, target: string | undefined, flags: TrainFlags) => {
      const { model, direction, iterations } = flags;
      return align(pairInput(source, target), flags, (corpus, options) =>
        trainAligner(corpus, { ...options, model, direction, iterations }),
      );
    },
  );
}

export function defineApply(command: Command): void {
  withExample(command, 'noisy align apply fr-en.align new.fr new.en --adapt > new.links')
    .description('Print the links of new text, by a saved aligner.')
    .argument('<model>', 'from align train')
    .option('--adapt', 'learn from the new text too')
    .option('-o, --output <model>', 'save the adapted aligner');
  withServerOption(withAligningOptions(command), ...LOCAL_ONLY).action(
    (
      path: string,
      source: string,
      target: string | undefined,
      flags: Flags & ServerFlags & { adapt?: boolean },
    ) => {
      const input = pairInput(source, target);
      if (flags.server !== undefined)
        return alignOnServer(flags.server, path, input, flags, ({ links }) =>
          formatPair(links, flags),
        );
      if (flags.output !== undefined && !flags.adapt) {
        throw new NoisyError(
          'bad-option',
          '-o saves an adapted model, so it needs --adapt. The links go to standard output.',
        );
      }
      const aligner = loadAligner(path);
      return align(input, flags, (corpus, options) =>
        applyAligner(aligner, corpus, { ...options, adapt: flags.adapt }),
      );
    },
  );
}

function withAligningOptions(command: Command): Command {
  const methods =
    'how two directions make one set of links (default: posterior for joint, else grow-diag-final-and)';
  withPairArguments(command)
    .addOption(choiceOption('--symmetrize <method>', methods, SYMMETRIZATIONS))
    .option('--threshold <confidence>', 'keep the links that are this confident', decimal(0, 1))
    .option(
      '--dictionary <file>',
      'known translations: a source term, a tab and a target term a line',
    )
    .option('--confidence', 'print links as i-j:confidence')
    .addOption(jsonOption());
  return withTrainingOptions(withSyntaxOptions(command));
}

async function align(
  input: PairInput,
  flags: Flags,
  run: (corpus: ParallelCorpus, options: ApplyOptions) => Promise<Alignment>,
): Promise<void> {
  if (flags.output !== undefined) checkWritable(flags.output);
  const dictionary =
    flags.dictionary === undefined ? undefined : await readDictionary(textInput(flags.dictionary));
  await withRunner(flags, async (runner) => {
    const { aligner, shards } = await run(await readPairs(input, runner.store), {
      ...(await textOptions(flags, runner)),
      symmetrization: flags.symmetrize,
      threshold: flags.threshold,
      dictionary,
    });
    if (flags.output !== undefined) await saveAligner(flags.output, aligner);
    for (const shard of shards) {
      const { links } = shard.load();
      await print([
        flags.json || flags.confidence ? withConfidence(links, flags) : formatLinks(links),
      ]);
    }
  });
}

function withConfidence(all: Links, flags: Flags): string {
  const lines = Array.from({ length: all.offsets.length - 1 }, (_, pair) =>
    formatPair(linksOfPair(all, pair), flags),
  );
  return `${lines.join('\n')}\n`;
}

function formatPair(exact: Link[], flags: Flags): string {
  const links = exact.map((link) => ({ ...link, confidence: Number(link.confidence?.toFixed(3)) }));
  if (flags.json) return JSON.stringify({ links });
  return links
    .map(
      ({ source, target, confidence }) =>
        `${source}-${target}${flags.confidence ? `:${confidence}` : ''}`,
    )
    .join(' ');
}
