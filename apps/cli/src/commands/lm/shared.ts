import { loadLanguageModel, type LanguageModel } from '@noisy-channel/lm';
import { Option, type Command } from 'commander';
import { textInput } from '../../io.js';
import { integer, jsonOption } from '../../options.js';

export const MODEL_HELP = 'a model file or an ARPA file';

export function loadModel(path: string): Promise<LanguageModel> {
  return loadLanguageModel(path === '-' ? textInput(path) : path);
}

export function outputOption(): Option {
  return new Option(
    '-o, --output <model>',
    'where to write: ARPA if it ends in .arpa or .arpa.gz, else a model file',
  ).makeOptionMandatory();
}

/** The options that every command has, for those that have no use for a second core. */
export function withCommonOptions(command: Command): Command {
  const threads = new Option('--threads <count>', 'the most cores to use; this command needs one');
  return command.addOption(jsonOption()).addOption(threads.argParser(integer(1)));
}

export function compactOption(): Option {
  return new Option('--compact', 'quantise the model to about a quarter of its size');
}

/** A parser for values parted by commas or spaces. */
export function listOf<T>(parse: (text: string) => T): (text: string) => T[] {
  return (text) =>
    text
      .trim()
      .split(/\s*,\s*|\s+/)
      .map(parse);
}

/** Models hold about seven digits, so more would only be noise. */
export function rounded(logProbability: number): number {
  return Math.round(logProbability * 1e6) / 1e6;
}
