import { readLineBatches, type TextInput } from '@noisy-channel/corpus';
import {
  perplexity,
  scoreText,
  scoreWords,
  type LanguageModel,
  type WordScore,
} from '@noisy-channel/lm';
import type { Command } from 'commander';
import {
  askServer,
  printLines,
  requestsFor,
  withServerOption,
  type ServerFlags,
} from '../../answering.js';
import { withExample } from '../../help.js';
import { print, printJson, textInput } from '../../io.js';
import { loadModel, MODEL_HELP, rounded, withCommonOptions } from './shared.js';

interface ScoreFlags extends ServerFlags {
  words?: boolean;
  json?: boolean;
}

export function defineScore(command: Command): void {
  withExample(withCommonOptions(command), 'noisy lm score english.noisy test.txt')
    .summary('score each line of a text')
    .description('Print the log10 probability of each line, with <s> as context and </s> scored.')
    .argument('<model>', MODEL_HELP)
    .argument('[text]', 'tokenised text; standard input by default')
    .option('--words', 'after the total, give each word, its matched length and its score');
  withServerOption(command).action(score);
}

async function score(model: string, path: string | undefined, flags: ScoreFlags): Promise<void> {
  const input = textInput(path);
  if (flags.server === undefined) {
    const scores = flags.words ? scoresByWord : scoresByLine;
    return print(scores(await loadModel(model), input, flags));
  }
  const requests = requestsFor(input, (text) => ({ model, text }));
  return printLines(input, askServer(flags.server, 'Score', requests, flags), ({ words }) => {
    const scores = words.map(({ word, score, length, unknown }) => ({
      word,
      logProbability: score,
      matchedLength: length,
      oov: unknown,
    }));
    return formatSentence(scores, flags);
  });
}

export function definePerplexity(command: Command): void {
  withExample(withCommonOptions(command), 'noisy lm perplexity english.noisy test.txt --json')
    .summary('measure how well a model predicts a text')
    .description('Print the perplexity of a text, with and without its unknown words (OOVs).')
    .argument('<model>', MODEL_HELP)
    .argument('[text]', 'tokenised text; standard input by default')
    .action(async (path: string, text: string | undefined, flags: { json?: boolean }) => {
      const result = await perplexity(await loadModel(path), textInput(text));
      if (flags.json) return printJson(result);
      return print([
        `perplexity: ${result.perplexity.toFixed(3)}\n`,
        `perplexity without OOVs: ${result.perplexityWithoutOov.toFixed(3)}\n`,
        `tokens: ${result.tokens}\nOOVs: ${result.oov}\n`,
      ]);
    });
}

async function* scoresByLine(
  model: LanguageModel,
  text: TextInput,
  { json }: ScoreFlags,
): AsyncGenerator<string> {
  for await (const { logProbabilities, tokens, oov } of scoreText(model, text)) {
    const lines = Array.from(logProbabilities, (total, line) =>
      json
        ? JSON.stringify({ logProbability: rounded(total), tokens: tokens[line], oov: oov[line] })
        : total.toFixed(6),
    );
    yield `${lines.join('\n')}\n`;
  }
}

async function* scoresByWord(
  model: LanguageModel,
  text: TextInput,
  flags: ScoreFlags,
): AsyncGenerator<string> {
  for await (const lines of readLineBatches(text)) {
    yield lines.map((line) => `${formatSentence(scoreWords(model, line), flags)}\n`).join('');
  }
}

function formatSentence(scores: WordScore[], { json, words: byWord }: ScoreFlags): string {
  const total = scores.reduce((sum, { logProbability }) => sum + logProbability, 0);
  if (!json) {
    const fields = scores.map(
      (score) => `${score.word} ${score.matchedLength} ${score.logProbability.toFixed(6)}`,
    );
    return [total.toFixed(6), ...(byWord ? fields : [])].join('\t');
  }
  const words = scores.map((score) => ({
    ...score,
    logProbability: rounded(score.logProbability),
  }));
  const oov = words.filter((word) => word.oov).length;
  return JSON.stringify({
    logProbability: rounded(total),
    tokens: words.length,
    oov,
    words: byWord && words,
  });
}
