import { loadSystem, Translator } from '@noisy-channel/phrase';
import type { Suite } from '../bench.js';
import { answers, translateCommand } from './search/contenders.js';
import { frontier } from './search/frontier.js';
import { makeModel, SYSTEM } from './search/shared-model.js';

const HANSARDS = { trainingPairs: 20_000, testLines: 500 };

export const search: Suite = {
  'search/multi30k'(bench) {
    makeModel(bench, bench.data('multi30k/train.de'), bench.data('multi30k/train.en'));
    frontier(bench, 'Multi30k de-en', 'search-multi30k.svg', bench.data('multi30k/test2016.de'));
  },

  'search/hansards'(bench) {
    const [french, english] = ['fr', 'en'].map((side) =>
      bench.lines(bench.data(`hansards/train.${side}`)),
    );
    const { trainingPairs, testLines } = HANSARDS;
    const source = bench.writeLines('train.fr', french.slice(0, trainingPairs));
    makeModel(bench, source, bench.writeLines('train.en', english.slice(0, trainingPairs)));
    // Moses would need these characters escaped.
    const held = french.filter((line) => !/[|<>[\]]/.test(line)).slice(-testLines);
    const input = bench.writeLines('test.fr', held);
    frontier(bench, 'Hansards fr-en', 'search-hansards.svg', input);
  },

  'search/reference'(bench) {
    const folder = 'reference/moses-decode';
    bench.run(bench.noisy('mt', 'import', bench.data(folder, 'moses.ini'), '-o', SYSTEM));
    const input = bench.data(folder, 'input.de');
    const { cpuSeconds } = bench.run(translateCommand(bench, input, '--search', 'astar', '--json'));
    const proved = answers(bench).filter(({ optimal }) => optimal).length;
    console.log(`A* proved ${proved} translations optimal in ${cpuSeconds.toFixed(1)} CPU s.\n`);

    const translator = new Translator(loadSystem(bench.path(SYSTEM)));
    const words = bench.read(input).trim().split(/\s+/);
    const microsecondsAWord = (length: number, search: 'beam' | 'coarse-to-fine'): string => {
      const started = process.cpuUsage();
      const total = 10_000;
      for (let start = 0; start < total; start += length) {
        const line = Array.from({ length }, (_, at) => words[(start + at) % words.length]);
        translator.translate(line, { search });
      }
      const { user, system } = process.cpuUsage(started);
      return ((user + system) / total).toFixed(0);
    };
    microsecondsAWord(100, 'coarse-to-fine');
    bench.table(
      'Long lines: CPU microseconds a word',
      ['Words a line', 'beam', 'coarse-to-fine'],
      [100, 1000, 10_000].map((length) => [
        String(length),
        microsecondsAWord(length, 'beam'),
        microsecondsAWord(length, 'coarse-to-fine'),
      ]),
    );
  },
};
