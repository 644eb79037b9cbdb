import { Store } from '@noisy-channel/core';
import {
  readBlocks,
  readCorpus,
  readLineBatches,
  splitTokens,
  type TextSource,
} from '@noisy-channel/corpus';
import {
  capitalize,
  detokenize,
  isWord,
  splitSentences,
  TextProfile,
  tokenize,
  tokenizedText,
} from '@noisy-channel/corpus/raw';
import { Option, type Command } from 'commander';
import { withExample } from '../../help.js';
import { print, textInput } from '../../io.js';

interface TokenizeFlags {
  lowercase?: boolean;
  truecase?: boolean;
  splitSentences?: boolean;
  learn?: string;
}

export function defineTokenize(command: Command): void {
  withExample(command, 'noisy corpus tokenize test.raw --truecase --learn train.raw > test.txt')
    .description('Normalise raw text and split it into tokens, in a way that can be reversed.')
    .argument('[text]', 'raw text', '-')
    .addOption(new Option('--lowercase', 'put words in lower case').conflicts('truecase'))
    .option('--truecase', "give each sentence's first word its usual spelling")
    .option('--split-sentences', 'put each sentence of a paragraph on a line of its own')
    .option(
      '--learn <text>',
      'raw text to learn spellings and abbreviations from (default: the input)',
    )
    .action(async (path: string, flags: TokenizeFlags) => {
      const learns = flags.truecase ?? flags.splitSentences;
      const readsTwice = learns && flags.learn === undefined;
      const input = readsTwice ? await buffered(textInput(path)) : textInput(path);
      const teacher = flags.learn === undefined ? input : textInput(flags.learn);
      const profile = learns
        ? TextProfile.learn(await readCorpus(tokenizedText(teacher), new Store()))
        : undefined;
      await print(mapLines(input, (line) => tokenizeLine(line, flags, profile)));
    });
}

export function defineDetokenize(command: Command): void {
  withExample(command, 'noisy corpus detokenize test.txt --capitalize')
    .description('Join tokens into text as people type it.')
    .argument('[text]', 'tokenised text', '-')
    .option('--capitalize', 'start each line with a capital, to undo truecasing')
    .action(async (path: string, flags: { capitalize?: boolean }) => {
      await print(
        mapLines(textInput(path), (line) => {
          const tokens = splitTokens(line);
          return detokenize(flags.capitalize ? capitalize(tokens) : tokens);
        }),
      );
    });
}

/** A pipe can be read only once, so text that is read twice is kept. */
async function buffered(input: TextSource): Promise<TextSource> {
  const blocks: Uint8Array[] = [];
  for await (const { bytes } of readBlocks(input)) blocks.push(bytes);
  return { name: input.name, open: () => blocks };
}

function tokenizeLine(line: string, flags: TokenizeFlags, profile?: TextProfile): string {
  const tokens = tokenize(line);
  return (profile && flags.splitSentences ? splitSentences(tokens, profile) : [tokens])
    .map((sentence) => {
      if (profile && flags.truecase) return profile.truecase(sentence).join(' ');
      return sentence
        .map((token) => (flags.lowercase && isWord(token) ? token.toLowerCase() : token))
        .join(' ');
    })
    .join('\n');
}

async function* mapLines(
  input: TextSource,
  convert: (line: string) => string,
): AsyncGenerator<string> {
  for await (const lines of readLineBatches(input)) {
    yield lines.map((line) => `${convert(line)}\n`).join('');
  }
}
