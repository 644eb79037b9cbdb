import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { alignUtterances, formatCtm, formatTextGrid, type Alignment } from '@noisy-channel/asr';
import { fileError, NoisyError } from '@noisy-channel/core';
import { writeText } from '@noisy-channel/corpus';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { print, warn } from '../../io.js';
import { jsonOption, threadsOption } from '../../options.js';
import { lexiconOption, loadModel, utterancesOf } from './inputs.js';

interface Flags {
  lexicon?: string;
  text?: string;
  phones?: boolean;
  textgrid?: string;
  json?: boolean;
}

export function defineAlign(command: Command): void {
  withExample(command, 'noisy asr align speech.noisy data/test --textgrid grids')
    .description('Find when each word of a known transcript was said, and print the times as CTM.')
    .argument('<model>', 'a model from asr train or asr build')
    .argument('<input...>', 'Kaldi data folders, or recordings with a .txt beside each')
    .addOption(lexiconOption())
    .option('--text <words>', 'the transcript, for a single recording')
    .option('--phones', 'print phones in place of words')
    .option('--textgrid <folder>', "also write each utterance's words and phones for Praat")
    .addOption(jsonOption())
    // Accepted as everywhere, though one thread aligns an hour in a few seconds.
    .addOption(threadsOption().hideHelp())
    .action(align);
}

function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw fileError('write', path, error);
    throw new NoisyError('bad-option', `${path} is a file. Name a folder for the TextGrids.`);
  }
}

/** An id is the user's text, and must not lead out of the folder. */
function fileNameOf(id: string): string {
  return `${id.replace(/[%/\\:<>"|?]/g, encodeURIComponent).replaceAll('*', '%2A')}.TextGrid`;
}

function format({ utterance, words, phones }: Alignment, flags: Flags): string {
  if (flags.json) return `${JSON.stringify({ id: utterance.id, words, phones })}\n`;
  return formatCtm(utterance, flags.phones ? phones : words);
}

async function align(path: string, inputs: string[], flags: Flags): Promise<void> {
  const { text, textgrid } = flags;
  const model = await loadModel(path, { lexicon: flags.lexicon });
  const utterances = await utterancesOf(inputs, text === undefined);
  if (text !== undefined) {
    if (utterances.length > 1)
      throw new NoisyError('bad-option', '--text is for a single recording. Name just one.');
    utterances[0].words = text.match(/\S+/g) ?? [];
  }
  if (textgrid !== undefined) makeFolder(textgrid);
  const alignments = await alignUtterances(model, utterances, warn);
  if (alignments.length === 0) {
    throw new NoisyError(
      'bad-input',
      'no recording fits its transcript. Check that they belong together.',
    );
  }
  for (const alignment of alignments) {
    await print(format(alignment, flags));
    if (textgrid === undefined) continue;
    await writeText(join(textgrid, fileNameOf(alignment.utterance.id)), [
      formatTextGrid(alignment),
    ]);
  }
}
