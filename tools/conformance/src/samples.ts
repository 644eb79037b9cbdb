import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { data } from './harness.js';

const TRAINING_LINES = 2000;
const TEST_LINES = 100;
const TREEBANK_SENTENCES = { train: 500, dev: 50 };
const RECORDINGS = { train: 120, test: 6 };

function linesOf(path: string, count: number = Infinity): string[] {
  return readFileSync(data(path), 'utf8').trimEnd().split('\n').slice(0, count);
}

/** Fills a folder with small cuts of the real data, under the names that the manual uses. */
export function writeSamples(folder: string): void {
  const write = (name: string, lines: string[]): void => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), `${lines.join('\n')}\n`);
  };
  const copy = (name: string, path: string): void => {
    cpSync(data(path), join(folder, name), { recursive: true });
  };

  for (const form of ['', 'raw/']) {
    for (const language of ['de', 'en', 'fr']) {
      const cut = (set: string, count: number): string[] =>
        linesOf(`multi30k/${form}${set}.${language}`, count);
      write(`${form}train.${language}`, cut('train', TRAINING_LINES));
      write(`${form}val.${language}`, cut('val', TEST_LINES));
      write(`${form}test.${language}`, cut('test2016', TEST_LINES));
    }
  }
  write('test.bags', linesOf('multi30k/test2016.en.bags', TEST_LINES));

  for (const [set, count] of Object.entries(TREEBANK_SENTENCES)) {
    const sentences = readFileSync(data(`ewt/${set}.conllu`), 'utf8').split('\n\n', count);
    write(`${set}.conllu`, [`${sentences.join('\n\n')}\n`]);
  }

  // The gold links are those of the first pairs.
  write('hansards/gold.links', linesOf('hansards/dev.gold'));
  for (const language of ['fr', 'en']) {
    write(`hansards/text.${language}`, [
      ...linesOf(`hansards/dev.${language}`),
      ...linesOf(`hansards/train.${language}`, TRAINING_LINES / 2),
    ]);
  }

  for (const [set, count] of Object.entries(RECORDINGS)) {
    const ids = new Set(linesOf(`an4/${set}/text`, count).map((line) => line.split(' ')[0]));
    for (const table of ['text', 'utt2spk', 'wav.scp']) {
      const rows = linesOf(`an4/${set}/${table}`).filter((line) => ids.has(line.split(' ')[0]));
      write(`speech/${set}/${table}`, rows);
    }
    for (const id of ids) copy(`speech/${set}/wav/${id}.wav`, `an4/${set}/wav/${id}.wav`);
  }
  copy('speech/lexicon.txt', 'an4/lexicon.txt');
  copy('speech/lm.arpa', 'an4/lm-train-bigram.arpa');
  copy('speech/yes.wav', 'reference/audio-forms/trailing-list.wav');

  for (const name of ['moses.ini', 'lm.arpa.gz', 'phrase-table.gz', 'reordering-table.gz']) {
    copy(`moses/${name}`, `reference/moses-decode/${name}`);
  }
}
