import {
  drawSvg,
  drawText,
  MAX_SENTENCE_LENGTH,
  readPairBatches,
  type Picture,
} from '@noisy-channel/align';
import { lineError, NoisyError } from '@noisy-channel/core';
import { readLineBatches, splitTokens, writeText } from '@noisy-channel/corpus';
import { parseLinks, type WordLink } from '@noisy-channel/metrics';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { print, textInput } from '../../io.js';
import { integer } from '../../options.js';
import { pairInput } from './text.js';

interface Flags {
  pair: number;
  gold?: string;
  svg?: string;
}

type Words = Pick<Picture, 'source' | 'target'>;

export function defineShow(command: Command): void {
  withExample(command, 'noisy align show test.fr test.en test.links --pair 12 --gold test.gold')
    .description("Draw one pair's links as a matrix.")
    .usage('[options] <source> [target] <links>')
    .argument('<source>', 'tokenised text; without a target, lines of "source ||| target"')
    .argument('<target>', 'its translation')
    .argument('[links]', 'from align train or align apply')
    .option('--pair <line>', 'which pair, from 1', integer(1), 1)
    .option('--gold <file>', 'gold links to lay over them: i-j if sure, i?j if possible')
    .option('--svg <file>', 'write SVG; - is standard output')
    .action(show);
}

async function show(
  first: string,
  second: string,
  third: string | undefined,
  flags: Flags,
): Promise<void> {
  const words = await wordsAt(first, third === undefined ? undefined : second, flags.pair);
  const picture = {
    ...words,
    links: await linksAt(third ?? second, flags.pair, words),
    gold: flags.gold === undefined ? undefined : await linksAt(flags.gold, flags.pair, words),
  };
  if (flags.svg === undefined) await print(drawText(picture));
  else if (flags.svg === '-') await print(drawSvg(picture));
  else await writeText(flags.svg, [drawSvg(picture)]);
}

async function wordsAt(
  sourcePath: string,
  targetPath: string | undefined,
  line: number,
): Promise<Words> {
  let before = 0;
  for await (const batch of readPairBatches(pairInput(sourcePath, targetPath))) {
    if (line <= before + batch[0].length) {
      const [source, target] = batch.map((lines) => splitTokens(lines[line - before - 1]));
      if (Math.max(source.length, target.length) <= MAX_SENTENCE_LENGTH) return { source, target };
      throw lineError(
        sourcePath,
        line,
        `the pair has more than ${MAX_SENTENCE_LENGTH} tokens on one side.`,
        'limit',
      );
    }
    before += batch[0].length;
  }
  throw tooShort(sourcePath, before, line);
}

async function linksAt(path: string, line: number, words: Words): Promise<WordLink[]> {
  const input = textInput(path);
  let before = 0;
  for await (const lines of readLineBatches(input)) {
    if (line <= before + lines.length) {
      const links = parseLinks(lines[line - before - 1], input.name, line);
      const [sources, targets] = [words.source.length, words.target.length];
      const stray = links.find(({ source, target }) => source >= sources || target >= targets);
      if (!stray) return links;
      const problem = `${stray.source}-${stray.target} lies outside a pair of ${sources} and ${targets} words. Links count from 0, source first.`;
      throw lineError(input.name, line, problem);
    }
    before += lines.length;
  }
  throw tooShort(input.name, before, line);
}

function tooShort(name: string, lines: number, wanted: number): NoisyError {
  return new NoisyError('bad-input', `${name} has ${lines} lines, so it has no pair ${wanted}.`);
}
