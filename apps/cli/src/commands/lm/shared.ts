import { loadLanguageModel, type LanguageModel } from '@noisy-channel/lm';
import { Option } from 'commander';
import { textInput } from '../../io.js';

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
