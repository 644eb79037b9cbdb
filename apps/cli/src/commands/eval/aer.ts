import { fromLines, readLines, readMatchingLines } from '@noisy-channel/corpus';
import { alignmentScore, parseLinks } from '@noisy-channel/metrics';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { print, printJson, textInput } from '../../io.js';
import { jsonOption } from '../../options.js';

export function defineAer(command: Command): void {
  withExample(command, 'noisy eval aer test.gold test.links')
    .description('Alignment error rate, then precision and recall.')
    .argument('<reference>', 'gold links for each pair: i-j if sure, i?j if possible, from 0')
    .argument('<hypothesis>', "the aligner's links")
    .option('--head', 'score only as many pairs as the reference has')
    .addOption(jsonOption())
    .action(evaluate);
}

async function evaluate(
  reference: string,
  hypothesis: string,
  flags: { head?: boolean; json?: boolean },
): Promise<void> {
  const inputs = [textInput(reference), textInput(hypothesis)];
  const texts = [await readLines(inputs[0]), await readLines(inputs[1])];
  if (flags.head) texts[1] = texts[1].slice(0, texts[0].findLastIndex((line) => line.trim()) + 1);
  const matched = await readMatchingLines(
    ...texts.map((lines, at) => fromLines(lines, inputs[at].name)),
  );
  const [gold, links] = matched.map((lines, at) =>
    lines.map((line, index) => parseLinks(line, inputs[at].name, index + 1)),
  );
  const { aer, precision, recall } = alignmentScore(gold, links);
  if (flags.json) await printJson({ score: aer, aer, precision, recall });
  else
    await print(
      `${aer.toFixed(2)} (precision ${precision.toFixed(2)}, recall ${recall.toFixed(2)})\n`,
    );
}
