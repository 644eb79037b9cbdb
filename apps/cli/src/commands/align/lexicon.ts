import {
  LEXICON_DEFAULTS,
  lexiconOf,
  loadAligner,
  type LexiconEntry,
  type LexiconOptions,
} from '@noisy-channel/align';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { print } from '../../io.js';
import { decimal, integer, jsonOption } from '../../options.js';

const CHARACTERS_A_WRITE = 2 ** 16;

export function defineLexicon(command: Command): void {
  const { minCount, minProbability } = LEXICON_DEFAULTS;
  withExample(command, 'noisy align lexicon fr-en.align --top 3 > dictionary.tsv')
    .description(
      'Print a bilingual dictionary: source, target, count, p(target|source), p(source|target), Dice.',
    )
    .argument('<model>', 'from align train')
    .option('--min-count <count>', 'the least count of an entry', decimal(0), minCount)
    .option(
      '--min-probability <p>',
      'the least, in either direction',
      decimal(0, 1),
      minProbability,
    )
    .option('--top <count>', 'the most translations of one source word', integer(1))
    .addOption(jsonOption())
    .action(async (path: string, flags: LexiconOptions & { json?: boolean }) => {
      let text = '';
      for (const entries of lexiconOf(loadAligner(path), flags)) {
        for (const entry of entries)
          text += `${flags.json ? JSON.stringify(entry) : formatEntry(entry)}\n`;
        if (text.length < CHARACTERS_A_WRITE) continue;
        await print(text);
        text = '';
      }
      await print(text);
    });
}

function formatEntry(entry: LexiconEntry): string {
  const shares = [entry.targetGivenSource, entry.sourceGivenTarget, entry.dice];
  const figures = [entry.count.toFixed(2), ...shares.map((share) => share.toPrecision(4))];
  return [entry.source, entry.target, ...figures.map(Number)].join('\t');
}
