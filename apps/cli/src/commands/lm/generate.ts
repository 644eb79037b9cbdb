import { readLineBatches } from '@noisy-channel/corpus';
import {
  DEFAULT_SAMPLE_LENGTH,
  Predictor,
  Sampler,
  type Prediction,
  type SampleOptions,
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
import { print, textInput } from '../../io.js';
import { integer } from '../../options.js';
import { loadModel, MODEL_HELP, rounded, withCommonOptions } from './shared.js';

export function definePredict(command: Command): void {
  withExample(
    withCommonOptions(command),
    'echo "it was a" | noisy lm predict english.noisy --top 5',
  )
    .summary('list the likeliest next words')
    .description(
      'For each line, the start of a sentence, print the likeliest next words with their log10 probabilities.',
    )
    .argument('<model>', MODEL_HELP)
    .argument('[text]', 'tokenised text; standard input by default')
    .option('-k, --top <count>', 'how many words to list', integer(1), 10);
  withServerOption(command).action(predict);
}

interface PredictFlags extends ServerFlags {
  top: number;
  json?: boolean;
}

async function predict(
  model: string,
  path: string | undefined,
  flags: PredictFlags,
): Promise<void> {
  const input = textInput(path);
  if (flags.server !== undefined) {
    const requests = requestsFor(input, (text) => ({ model, text, count: flags.top }));
    const answers = askServer(flags.server, 'Predict', requests, flags);
    return printLines(input, answers, ({ predictions }) =>
      formatPredictions(
        predictions.map(({ word, score }) => ({ word, logProbability: score })),
        flags.json,
      ),
    );
  }
  const predictor = new Predictor(await loadModel(model));
  for await (const lines of readLineBatches(input)) {
    for (const line of lines)
      await print(`${formatPredictions(predictor.predict(line, flags.top), flags.json)}\n`);
  }
}

function formatPredictions(best: Prediction[], json: boolean | undefined): string {
  if (!json)
    return best
      .map(({ word, logProbability }) => `${word} ${logProbability.toFixed(6)}`)
      .join('\t');
  const predictions = best.map(({ word, logProbability }) => ({
    word,
    logProbability: rounded(logProbability),
  }));
  return JSON.stringify({ predictions });
}

interface SampleFlags extends SampleOptions {
  count: number;
  seed: number;
  json?: boolean;
}

export function defineSample(command: Command): void {
  withExample(withCommonOptions(command), 'noisy lm sample english.noisy --count 5 --seed 42')
    .summary('draw random sentences')
    .description("Print sentences drawn from the model's distribution, one a line.")
    .argument('<model>', MODEL_HELP)
    .option('-n, --count <sentences>', 'how many to draw', integer(1), 10)
    .option('--seed <number>', 'the same seed gives the same sentences', integer(0), 1)
    .option('--start <words>', 'print how sentences that start with these words go on')
    .option(
      '--max-length <tokens>',
      'where to cut a sentence off',
      integer(1),
      DEFAULT_SAMPLE_LENGTH,
    )
    .action(async (path: string, flags: SampleFlags) => {
      const sampler = new Sampler(await loadModel(path), flags.seed);
      for (let drawn = 0; drawn < flags.count; drawn++) {
        const text = sampler.sample(flags);
        await print(`${flags.json ? JSON.stringify({ text }) : text}\n`);
      }
    });
}
