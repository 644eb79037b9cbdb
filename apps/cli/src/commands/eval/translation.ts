import { NoisyError } from '@noisy-channel/core';
import { readMatchingLines } from '@noisy-channel/corpus';
import {
  bleu,
  BLEU_TOKENIZERS,
  chrf,
  pairedBootstrap,
  sentenceStatistics,
  sumStatistics,
  type BleuOptions,
  type Comparison,
  type Estimate,
  type Metric,
} from '@noisy-channel/metrics';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { print, printJson, textInput } from '../../io.js';
import { choiceOption, integer, jsonOption } from '../../options.js';

interface Flags extends BleuOptions {
  reference?: string[];
  baseline?: string;
  samples: number;
  json?: boolean;
}

export function defineBleu(command: Command): void {
  const help = '13a splits off punctuation; none suits tokenised text';
  withExample(command, 'noisy eval bleu test.en output.en --tokenize none')
    .description("Corpus BLEU, equal to sacreBLEU's.")
    .addOption(choiceOption('--tokenize <rule>', help, BLEU_TOKENIZERS).default('13a'));
  defineScoring(command, bleu);
}

export function defineChrf(command: Command): void {
  withExample(command, 'noisy eval chrf test.en new.en --baseline old.en').description(
    "The character n-gram F-score chrF2, equal to sacreBLEU's.",
  );
  defineScoring(command, chrf);
}

function defineScoring(command: Command, metricFor: (flags: Flags) => Metric): void {
  const collect = (path: string, paths: string[] = []): string[] => [...paths, path];
  command
    .argument('<reference>', 'the right translations, one a line')
    .argument('<hypothesis>', "the system's translations")
    .option('--reference <file>', 'a further reference; may be repeated', collect)
    .option('--lowercase', 'ignore letter case')
    .option('--baseline <file>', 'another output, to compare with by paired bootstrap')
    .option('--samples <count>', 'how many test sets the bootstrap draws', integer(100, 1e6), 1000)
    .addOption(jsonOption())
    .action((reference: string, hypothesis: string, flags: Flags) =>
      evaluate(metricFor(flags), reference, hypothesis, flags),
    );
}

async function evaluate(
  metric: Metric,
  reference: string,
  hypothesis: string,
  flags: Flags,
): Promise<void> {
  const references = [reference, ...(flags.reference ?? [])];
  const outputs = flags.baseline === undefined ? [hypothesis] : [hypothesis, flags.baseline];
  const texts = await readMatchingLines(...[...references, ...outputs].map(textInput));
  if (texts[0].every((line) => line.trim() === '')) {
    throw new NoisyError('bad-input', `${reference} is empty. It needs one sentence on each line.`);
  }
  const rows = texts
    .slice(references.length)
    .map((lines) => sentenceStatistics(metric, lines, texts.slice(0, references.length)));
  const score = metric.score(sumStatistics(rows[0]));
  const comparison = rows.length > 1 ? pairedBootstrap(metric, rows[0], rows[1], flags) : undefined;
  if (flags.json) await printJson({ score, ...comparison });
  else await print(comparison ? describe(comparison) : `${score.toFixed(2)}\n`);
}

function describe({ system, baseline, difference, pValue }: Comparison): string {
  const row = (name: string, { score, interval: [low, high] }: Estimate): string =>
    `${name.padEnd(11)}${score.toFixed(2).padStart(6)}  (95%: ${low.toFixed(2)} to ${high.toFixed(2)})\n`;
  return `${row('hypothesis', system)}${row('baseline', baseline)}${row('difference', difference)}p = ${pValue.toFixed(4)}\n`;
}
