import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { data, noisy, scratch } from '../harness.js';
import { Site } from './site.js';

/** A training command, given the folder to write in. */
export type Training = (output: string) => string[];

/** A copy of the first lines of a data file. */
export function head(lines: number, ...name: string[]): string {
  const path = scratch([lines, ...name].join('-'));
  const text = readFileSync(data(...name), 'utf8').split('\n', lines);
  writeFileSync(path, `${text.join('\n')}\n`);
  return path;
}

export function pairs(lines: number, part: string = 'train'): string[] {
  return ['de', 'en'].map((language) => head(lines, 'multi30k', `${part}.${language}`));
}

/** A Kaldi data folder of the first utterances. */
function speech(utterances: number): string {
  const folder = scratch('speech');
  mkdirSync(folder);
  for (const name of ['text', 'utt2spk', 'wav.scp']) {
    const text = readFileSync(head(utterances, 'an4', 'train', name), 'utf8');
    writeFileSync(join(folder, name), text.replaceAll(' wav/', ` ${data('an4', 'train', 'wav')}/`));
  }
  return folder;
}

const [text, few, dev] = [pairs(2000), pairs(300), pairs(30, 'val')];
const [links, system] = [scratch('links'), scratch('system')];
writeFileSync(links, noisy('align', 'train', ...text, '--model', 'diagonal', '--threads', '1'));
noisy('mt', 'train', ...few, '--tokenized', '-o', system, '--threads', '1');

function toFile(...args: string[]): Training {
  return (output) => [...args, '-o', join(output, 'model')];
}

/** Every command that trains, with its default recipe wherever that is quick. */
export const TRAININGS: Record<string, Training> = {
  'lm train': toFile('lm', 'train', data('multi30k', 'train.en')),
  'lm cluster': toFile('lm', 'cluster', text[1], '--classes', '10'),
  'align train': toFile('align', 'train', ...text),
  'corpus filter': toFile('corpus', 'filter', ...few, '--tokenized'),
  'phrase train': (output) => ['phrase', 'train', ...text, links, '--format=moses', '-o', output],
  'mt train': toFile('mt', 'train', ...text, '--tokenized', '--rounds', '2', '--dev', ...dev),
  'mt tune': toFile('mt', 'tune', system, ...dev, '--rounds', '2'),
  'asr train': toFile('asr', 'train', speech(80), '--lexicon', data('an4', 'lexicon.txt')),
  'order train': toFile('order', 'train', few[1]),
};

const results = new Map<Training, Promise<Site>>();

/** Where the training has run on one local thread, undisturbed. */
export function undisturbed(check: TestContext, training: Training): Promise<Site> {
  const run = async (): Promise<Site> => {
    const site = new Site(check);
    await site.train(...training(site.output), '--threads', '1').ends();
    return site;
  };
  const result = results.get(training) ?? run();
  results.set(training, result);
  return result;
}
