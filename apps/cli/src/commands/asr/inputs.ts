import {
  loadSpeechModel,
  MAX_SAMPLE_RATE,
  MIN_SAMPLE_RATE,
  pronounceVocabulary,
  readLexicon,
  readUtterances,
  type AudioInput,
  type SpeechModel,
  type Utterance,
} from '@noisy-channel/asr';
import { loadLanguageModel } from '@noisy-channel/lm';
import { Option, type Command } from 'commander';
import { textInput, warn } from '../../io.js';
import { decimal, integer } from '../../options.js';

/** What takes the place of a model's own parts. */
export interface ModelFlags {
  lm?: string;
  lexicon?: string;
  lmWeight?: number;
  wordPenalty?: number;
}

export function lexiconOption(
  help: string = "pronunciations to use in place of the model's own",
): Option {
  return new Option('--lexicon <file>', help);
}

export function sampleRateOption(help: string): Option {
  return new Option('--sample-rate <hertz>', help).argParser(
    integer(MIN_SAMPLE_RATE, MAX_SAMPLE_RATE),
  );
}

export function withModelOptions(command: Command): Command {
  return command
    .option('--lm <file>', "a language model, ARPA or ours, to use in place of the model's own")
    .addOption(lexiconOption())
    .option(
      '--lm-weight <weight>',
      "the language model's weight against the acoustics",
      decimal(0.01, 1000),
    )
    .option(
      '--word-penalty <nats>',
      'the cost of each word; more gives fewer words',
      decimal(-1000, 1000),
    );
}

export async function loadModel(path: string, flags: ModelFlags): Promise<SpeechModel> {
  const model = loadSpeechModel(path);
  const { lm, lexicon, lmWeight = model.lmWeight, wordPenalty = model.wordPenalty } = flags;
  const combined = {
    ...model,
    lmWeight,
    wordPenalty,
    lexicon: lexicon === undefined ? model.lexicon : await readLexicon(textInput(lexicon)),
    languageModel:
      lm === undefined
        ? model.languageModel
        : await loadLanguageModel(lm === '-' ? textInput(lm) : lm),
  };
  return (lm ?? lexicon) === undefined
    ? combined
    : pronounceVocabulary(combined, { onWarning: warn });
}

/** The audio that an argument names; `-` is standard input. */
export function audioInput(path: string): AudioInput {
  return path === '-' ? textInput(path) : path;
}

export async function utterancesOf(paths: string[], withText: boolean): Promise<Utterance[]> {
  if (paths.length === 1 && paths[0] === '-') return [{ id: 'stdin', audio: audioInput('-') }];
  return readUtterances(paths, { withText, onWarning: warn });
}
