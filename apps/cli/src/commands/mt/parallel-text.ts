import { NoisyError } from '@noisy-channel/core';
import type { ParallelText, TextPair } from '@noisy-channel/corpus/raw';
import { InvalidArgumentError, Option } from 'commander';
import { textInput } from '../../io.js';

export function languagesOption(): Option {
  return new Option(
    '--languages <source,target>',
    'which languages to take from a TMX file',
  ).argParser((text) => {
    const languages = text.split(',').map((language) => language.trim());
    if (languages.length === 2 && !languages.includes('')) return languages;
    throw new InvalidArgumentError('Give two language codes, as in de,en.');
  });
}

/** The parallel text that one or two arguments name. */
export function parallelText(
  paths: readonly string[],
  what: string,
  languages?: TextPair,
): ParallelText {
  if (paths.length === 1) return { pairs: textInput(paths[0]), languages };
  if (paths.length === 2) return { source: textInput(paths[0]), target: textInput(paths[1]) };
  const problem = `${what} needs a source and a target file, or one TSV or TMX file`;
  throw new NoisyError('bad-option', `${problem}, but ${paths.length} files were named.`);
}
