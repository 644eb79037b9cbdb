import { prepareRecognizer, saveSpeechModel } from '@noisy-channel/asr';
import { checkWritable } from '@noisy-channel/core';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { warn } from '../../io.js';
import { loadModel, withModelOptions, type ModelFlags } from './inputs.js';

export function defineBuild(command: Command): void {
  withExample(command, 'noisy asr build speech.noisy --lm news.arpa -o recogniser.noisy')
    .description('Bundle a model, a lexicon and a language model in one file.')
    .argument('<model>', 'a model from asr train')
    .requiredOption('-o, --output <file>', 'where to write the recogniser');
  withModelOptions(command).action(async (path: string, flags: ModelFlags & { output: string }) => {
    checkWritable(flags.output);
    const model = await loadModel(path, flags);
    // Parts that do not go together are found out now, and not when the file is first used.
    prepareRecognizer(model, warn);
    await saveSpeechModel(flags.output, model);
  });
}
