import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { noisy, scratch } from '../harness.js';
import { writeSamples } from '../samples.js';

export function sample(name: string): string {
  return join(scratch('served'), name);
}

/** A file with the start of a sample. */
export function firstLines(name: string, count: number): string {
  const path = `${sample(name)}.start`;
  writeFileSync(path, readFileSync(sample(name), 'utf8').split('\n', count).join('\n'));
  return path;
}

let trained: string[] | undefined;

/** The files of a small model of every kind, trained when first asked for. */
export function servedModels(): string[] {
  return (trained ??= train());
}

function train(): string[] {
  writeSamples(sample('.'));
  const [german, english, acoustic] = ['train.de', 'train.en', 'acoustic.noisy'].map(sample);
  const speech = [sample('speech/train'), '--lexicon', sample('speech/lexicon.txt')];
  noisy('asr', 'train', ...speech, '--until', 'mono', '-o', acoustic);
  return Object.entries({
    'de-en': ['mt', 'train', sample('raw/train.de'), sample('raw/train.en')],
    speech: ['asr', 'build', acoustic, '--lm', sample('speech/lm.arpa')],
    'word-order': ['order', 'train', english, '--method', 'classes'],
    english: ['lm', 'train', english],
    links: ['align', 'train', german, english],
  }).map(([name, command]) => {
    noisy(...command, '-o', sample(`${name}.noisy`));
    return sample(`${name}.noisy`);
  });
}
