import { lineError, NoisyError } from '@noisy-channel/core';
import { fromLines, readLines, readMatchingLines } from '@noisy-channel/corpus';
import {
  bootstrap,
  sentenceStatistics,
  sumStatistics,
  wer,
  wordErrorsOf,
  type WerOptions,
} from '@noisy-channel/metrics';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { print, printJson, textInput, warn } from '../../io.js';
import { choiceOption, jsonOption } from '../../options.js';

interface Flags extends WerOptions {
  format?: 'ids' | 'plain';
  json?: boolean;
}

interface Text {
  name: string;
  lines: string[];
}

export function defineWer(command: Command): void {
  const formatHelp =
    'whether each line starts with an utterance id; by default, told from the files';
  withExample(command, 'noisy eval wer test/text output.txt')
    .description('The word error rate, with its substitutions, insertions and deletions.')
    .argument('<reference>', 'what was said: "id words" lines in any order, or plain lines')
    .argument('<hypothesis>', 'what was recognised, in the same form')
    .addOption(choiceOption('--format <form>', formatHelp, ['ids', 'plain']))
    .option('--case-sensitive', 'count a difference in letter case as an error')
    .addOption(jsonOption())
    .action(evaluate);
}

async function readText(path: string): Promise<Text> {
  const source = textInput(path);
  return { name: source.name, lines: await readLines(source) };
}

function firstWord(line: string): string {
  return line.trim().split(/\s/, 1)[0];
}

function startWithIds(reference: Text, hypothesis: Text): boolean {
  const [ours, theirs] = [reference, hypothesis].map(({ lines }) =>
    lines.map(firstWord).filter((word) => word !== ''),
  );
  if (ours.every((word) => /[\d_/-]/.test(word)) && ours.some((word) => /\p{L}/u.test(word)))
    return true;
  const known = new Set(ours);
  if (known.size < ours.length || !theirs.every((word) => known.has(word))) return false;
  if (ours.join(' ') !== theirs.join(' ') || ours.some((word) => /[\d_/]/.test(word)))
    return theirs.length > 0;
  warn('the first word of each line counts as a word. If it is an id, give --format ids.');
  return false;
}

function byId({ name, lines }: Text, known?: Map<string, string>): Map<string, string> {
  const texts = new Map<string, string>();
  lines.forEach((line, index) => {
    const id = firstWord(line);
    if (id === '') return;
    const problem = texts.has(id)
      ? 'is there twice'
      : known && !known.has(id) && 'is not in the reference';
    if (problem)
      throw lineError(
        name,
        index + 1,
        `the id ${id} ${problem}. If the lines have no ids, give --format plain.`,
      );
    texts.set(id, line.trim().slice(id.length));
  });
  return texts;
}

function pairById(reference: Text, hypothesis: Text): string[][] {
  const said = byId(reference);
  const heard = byId(hypothesis, said);
  const missing = [...said.keys()].filter((id) => !heard.has(id));
  if (missing.length > 0) {
    warn(
      `${hypothesis.name} lacks ${missing.length} of the utterances, such as ${missing[0]}. Their words count as deleted.`,
    );
  }
  return [[...said.values()], [...said.keys()].map((id) => heard.get(id) ?? '')];
}

async function evaluate(
  referencePath: string,
  hypothesisPath: string,
  flags: Flags,
): Promise<void> {
  const [reference, hypothesis] = [await readText(referencePath), await readText(hypothesisPath)];
  const hasWords = (lines: string[]): boolean => lines.some((line) => line.trim() !== '');
  const [said, heard] =
    hasWords(reference.lines) &&
    (flags.format ? flags.format === 'ids' : startWithIds(reference, hypothesis))
      ? pairById(reference, hypothesis)
      : await readMatchingLines(
          ...[reference, hypothesis].map(({ name, lines }) => fromLines(lines, name)),
        );
  if (!hasWords(said))
    throw new NoisyError('bad-input', `${reference.name} has no words. It needs what was said.`);
  const metric = wer(flags);
  const rows = sentenceStatistics(metric, heard, [said]);
  const totals = sumStatistics(rows);
  const errors = wordErrorsOf(totals);
  if (flags.json) return printJson({ ...bootstrap(metric, rows), ...errors });
  const counts = Object.entries(errors).map(([name, count]) => `${name} ${count}`);
  return print(`${metric.score(totals).toFixed(2)}\n${counts.join(', ')}\n`);
}
