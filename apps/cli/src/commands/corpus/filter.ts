import {
  FILTER_DEFAULTS,
  filterPairs,
  loadAligner,
  MAX_SENTENCE_LENGTH,
  REASONS,
  type FilteredCorpus,
  type FilterOptions,
  type Verdict,
} from '@noisy-channel/align';
import { checkWritable, NoisyError } from '@noisy-channel/core';
import { writeTexts } from '@noisy-channel/corpus';
import { extractMarkup } from '@noisy-channel/corpus/raw';
import type { Command } from 'commander';
import { resolve } from 'node:path';
import { withExample } from '../../help.js';
import { print, printJson } from '../../io.js';
import { decimal, integer, jsonOption } from '../../options.js';
import { withRunner, withTrainingOptions, type TrainingFlags } from '../../training.js';
import { pairInput, withPairArguments } from '../align/text.js';

interface Flags extends TrainingFlags, Pick<FilterOptions, 'maxLength' | 'maxRatio' | 'minScore'> {
  output: string;
  model?: string;
  tokenized?: boolean;
  json?: boolean;
}

/** A file to write, and the line that it takes from a verdict, if any. */
type Output = [path: string, format: (verdict: Verdict) => string | undefined];

export function defineFilter(command: Command): void {
  const { maxLength, maxRatio, minScore } = FILTER_DEFAULTS;
  withExample(command, 'noisy corpus filter crawl.de crawl.en -o clean')
    .description(
      'Part good sentence pairs from bad ones and duplicates, giving the reason for each.',
    )
    .requiredOption(
      '-o, --output <prefix>',
      'writes PREFIX.source and .target (or .pairs), and PREFIX.rejected.tsv',
    )
    .option('--model <file>', 'an aligner to score with (default: one is trained on the text)')
    .option('--tokenized', 'the text is tokenised already, as --model implies')
    .option('--max-length <tokens>', 'on either side', integer(1, MAX_SENTENCE_LENGTH), maxLength)
    .option('--max-ratio <ratio>', 'of the longer side to the shorter', decimal(1), maxRatio)
    .option('--min-score <score>', 'on the scale of align score', decimal(-100, 100), minScore)
    .addOption(jsonOption());
  withTrainingOptions(withPairArguments(command)).action(filter);
}

async function filter(source: string, target: string | undefined, flags: Flags): Promise<void> {
  const outputs = outputsFor(flags.output, target === undefined);
  for (const [path] of outputs) {
    checkWritable(path);
    if (![source, target].some((input) => input && resolve(input) === resolve(path))) continue;
    throw new NoisyError(
      'bad-option',
      `${path} is an input, and would be overwritten. Choose another prefix.`,
    );
  }
  const aligner = flags.model === undefined ? undefined : loadAligner(flags.model);
  const tokenize =
    aligner || flags.tokenized ? undefined : (line: string) => extractMarkup(line).tokens;
  await withRunner(flags, async (runner) => {
    const filtered = await filterPairs(pairInput(source, target), {
      ...flags,
      aligner,
      tokenize,
      runner,
    });
    await writeTexts(outputs.map(([path, format]) => [path, linesOf(filtered, format)]));
    const counts = Object.fromEntries(['kept', ...REASONS].map((name) => [name, 0]));
    for (const batch of filtered.verdicts())
      for (const { reason = 'kept' } of batch) counts[reason]++;
    const table = Object.entries(counts).map(([name, count]) => `${name}\t${count}\n`);
    await (flags.json ? printJson(counts) : print(table.join('')));
  });
}

function outputsFor(prefix: string, oneFile: boolean): Output[] {
  const kept = (ending: string, format: (verdict: Verdict) => string): Output => [
    `${prefix}.${ending}`,
    (verdict) => (verdict.reason ? undefined : format(verdict)),
  ];
  const rejected: Output = [
    `${prefix}.rejected.tsv`,
    ({ line, reason, score, source, target }) => {
      const sides = [source, target].map((side) => side.replace(/[\t\r]/g, ' '));
      return reason && [line, reason, score?.toFixed(4), ...sides].join('\t');
    },
  ];
  if (oneFile) return [kept('pairs', ({ source, target }) => `${source} ||| ${target}`), rejected];
  return [kept('source', ({ source }) => source), kept('target', ({ target }) => target), rejected];
}

function* linesOf(filtered: FilteredCorpus, format: Output[1]): Generator<string> {
  for (const batch of filtered.verdicts()) {
    const lines = batch.flatMap((verdict) => format(verdict) ?? []);
    yield lines.map((line) => `${line}\n`).join('');
  }
}
