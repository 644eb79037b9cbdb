import { writeFileSync } from 'node:fs';
import { loadSystem, Translator, type Translation } from '@noisy-channel/phrase';
import type { Bench, Suite } from '../bench.js';
import type { Step } from '../measure.js';
import { plot } from '../plot.js';

const SYSTEM = 'system.noisy';
const BEAMS = {
  beam: [40, 70, 100, 200, 400, 1000, 3000],
  'coarse-to-fine': [200, 1000, 3000],
};
const POP_LIMITS = [100, 400, 1000];
/** The lines after which start-up, and V8's compiling, count as over. */
const WARM_UP_LINES = 200;
const HANSARDS = { trainingPairs: 20_000, testLines: 500 };

/** One decoder at one setting. */
interface Contender {
  series: string;
  setting: number;
  step(input: string): Step;
  scores(input: string): number[];
}

interface Result {
  contender: Contender;
  loadSeconds: number;
  /** CPU time for the whole input, less that for an empty one. */
  seconds: number;
  meanScore: number;
}

function linesOf(bench: Bench, file?: string): string[] {
  return bench.read(file).split('\n').slice(0, -1);
}

function writeLines(bench: Bench, name: string, lines: readonly string[]): string {
  return bench.write(name, lines.map((line) => `${line}\n`).join(''));
}

function wordsIn(bench: Bench, file: string): number {
  return bench.read(file).trim().split(/\s+/).length;
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The least CPU time of three runs, or of fewer once they have taken three seconds. */
function quickest(bench: Bench, step: Step): number {
  const times: number[] = [];
  do times.push(bench.run(step).cpuSeconds);
  while (times.length < 3 && times.length * times[0] < 3);
  return Math.min(...times);
}

/** A model that both decoders can run: Moses' features, with the reference system's tuned weights. */
function makeModel(bench: Bench, source: string, target: string): void {
  const plain = ['--without', 'extra-scores,gap-orientation,word-guessing,class-lm'];
  const limits = ['--distortion-limit', '6', '--max-singleton-length', '0'];
  const training = ['--tokenized', '--threads', String(bench.threads), ...plain, ...limits];
  bench.run(bench.noisy('mt', 'train', source, target, '-o', SYSTEM, ...training));
  bench.run(bench.noisy('mt', 'export', SYSTEM, '-o', 'model'));
  const tuned = bench.read(bench.data('reference/moses-decode/moses.ini')).split('[weight]')[1];
  bench.write(
    'model/moses.ini',
    `${bench.read('model/moses.ini').split('[weight]')[0]}[weight]${tuned}`,
  );
  bench.run(bench.noisy('mt', 'import', 'model/moses.ini', '-o', SYSTEM));
}

function binarize(bench: Bench): void {
  const ini = bench.read('model/moses.ini');
  const [table, reordering, languageModel] = ['PhraseDictionary', 'LexicalReordering', 'KENLM'].map(
    (feature) =>
      bench.path(`model/${new RegExp(`^${feature}.* path=(\\S+)`, 'm').exec(ini)?.[1] ?? ''}`),
  );
  const tables = [`--phrase-table=${table}`, `--lex-ro=${reordering}`, '--num-lex-scores=6'];
  bench.run(['binarize4moses2.perl', ...tables, `--output-dir=${bench.path('tables')}`]);
  bench.run(['build_binary', languageModel, 'lm.bin']);
  const binary = ini
    .replace(/^PhraseDictionaryMemory(.*) path=\S+/m, 'ProbingPT$1 path=tables')
    .replace(/^(LexicalReordering .*) path=\S+/m, '$1 property-index=0')
    .replace(/^(KENLM .*) path=\S+/m, '$1 path=lm.bin');
  bench.write('binary.ini', binary);
}

function ours(bench: Bench, series: string, beam: number, ...options: string[]): Contender {
  const flags = ['--threads', '1', '--search', series, '--beam', String(beam), ...options];
  const command = (input: string): string[] =>
    bench.noisy('mt', 'translate', SYSTEM, input, ...flags);
  return {
    series,
    setting: beam,
    step: (input) => ({ command: command(input) }),
    scores(input) {
      bench.run([...command(input), '--json']);
      return answers(bench).map(({ score }) => score);
    },
  };
}

function answers(bench: Bench): Translation[] {
  return linesOf(bench).map((line) => JSON.parse(line) as Translation);
}

function moses2(bench: Bench, popLimit: number): Contender {
  const search = ['-search-algorithm', '1', '-cube-pruning-pop-limit', String(popLimit)];
  const command = ['moses2', '-f', 'binary.ini', '-threads', '1', ...search];
  return {
    series: 'moses2',
    setting: popLimit,
    step: (stdin) => ({ command, stdin }),
    scores(stdin) {
      bench.run({ command: [...command, '-n-best-list', 'nbest', '1'], stdin });
      // It lists two derivations when asked for one, the better first.
      const scores: number[] = [];
      for (const fields of linesOf(bench, 'nbest').map((line) => line.split('|||'))) {
        scores[Number(fields[0])] ??= Number(fields[3]);
      }
      return scores;
    },
  };
}

function loadTime(bench: Bench, contender: Contender): number {
  return quickest(bench, contender.step(bench.write('empty', '')));
}

/** The contenders are settings of one decoder, so they take equally long to load. */
function measure(bench: Bench, contenders: readonly Contender[], input: string): Result[] {
  const loadSeconds = loadTime(bench, contenders[0]);
  return contenders.map((contender) => ({
    contender,
    loadSeconds,
    seconds: quickest(bench, contender.step(input)) - loadSeconds,
    meanScore: mean(contender.scores(input)),
  }));
}

/** A* is slow enough to be run once, for both its time and its scores. */
function measureAStar(bench: Bench, input: string): Result {
  const contender = ours(bench, 'astar', 400, '--json');
  const loadSeconds = loadTime(bench, contender);
  const seconds = bench.run(contender.step(input)).cpuSeconds - loadSeconds;
  const all = answers(bench);
  const proved = all.filter(({ optimal }) => optimal).length;
  console.log(
    `A* proved ${proved} of ${all.length} translations optimal in ${seconds.toFixed(1)} CPU s.\n`,
  );
  return { contender, loadSeconds, seconds, meanScore: mean(all.map(({ score }) => score)) };
}

/** Each pop limit against our quickest setting that scores at least as well. */
function matches(bench: Bench, results: readonly Result[], input: string): string[][] {
  const start = writeLines(bench, 'start', linesOf(bench, input).slice(0, WARM_UP_LINES));
  const afterWarmUp = ({ contender, loadSeconds, seconds }: Result): number =>
    loadSeconds + seconds - quickest(bench, contender.step(start));
  const byTime = results.toSorted((first, second) => first.seconds - second.seconds);
  const isOurs = ({ contender }: Result): boolean => contender.series !== 'moses2';
  return byTime
    .filter((result) => !isOurs(result))
    .map((theirs) => {
      const match = byTime.find((result) => isOurs(result) && result.meanScore >= theirs.meanScore);
      if (!match) return [String(theirs.contender.setting), 'none', '', ''];
      return [
        String(theirs.contender.setting),
        `${match.contender.series} ${match.contender.setting}`,
        (theirs.seconds / match.seconds).toFixed(1),
        (afterWarmUp(theirs) / afterWarmUp(match)).toFixed(1),
      ];
    });
}

function frontier(bench: Bench, title: string, file: string, input: string): void {
  const contenders = Object.entries(BEAMS).flatMap(([search, beams]) =>
    beams.map((beam) => ours(bench, search, beam)),
  );
  const exact = measureAStar(bench, input);
  const hasMoses = bench.has('moses2', 'binarize4moses2.perl', 'build_binary');
  if (hasMoses) binarize(bench);
  const results = [exact, ...measure(bench, contenders, input)];
  const theirs = POP_LIMITS.map((popLimit) => moses2(bench, popLimit));
  if (hasMoses) results.push(...measure(bench, theirs, input));
  const words = wordsIn(bench, input);
  const loss = ({ meanScore }: Result): number => exact.meanScore - meanScore;
  bench.table(
    `${title}: ${words} words, mean model score of A* ${exact.meanScore.toFixed(5)}`,
    ['Search', 'Beam or pop limit', 'Words/s', 'Mean score below A*'],
    results.map((result) => [
      result.contender.series,
      String(result.contender.setting),
      (words / result.seconds).toFixed(0),
      loss(result).toFixed(5),
    ]),
  );
  bench.table(
    `${title}: our speed over moses2's, at an equal or better score`,
    ['Pop limit', 'Ours', 'Whole input', `After ${WARM_UP_LINES} lines`],
    matches(bench, results, input),
  );
  const series = [...Object.keys(BEAMS), 'astar', 'moses2'].map((name) => ({
    name,
    points: results
      .filter(({ contender }) => contender.series === name)
      .map((result) => ({
        x: (1e6 * result.seconds) / words,
        y: loss(result),
        label: result === exact ? '' : String(result.contender.setting),
      })),
  }));
  const time = {
    title: 'CPU microseconds a word',
    ticks: [30, 100, 300, 1000, 3000, 10_000],
    format: String,
  };
  const score = {
    title: 'Mean model score below A*',
    ticks: [0.00001, 0.0001, 0.001, 0.01, 0.1],
    format: (tick: number) => (tick === 0.00001 ? '≈ 0' : String(tick)),
  };
  writeFileSync(file, plot(title, time, score, series));
  console.log(`Wrote ${file}.\n`);
}

export const search: Suite = {
  'search/multi30k'(bench) {
    makeModel(bench, bench.data('multi30k/train.de'), bench.data('multi30k/train.en'));
    frontier(bench, 'Multi30k de-en', 'search-multi30k.svg', bench.data('multi30k/test2016.de'));
  },

  'search/hansards'(bench) {
    const [french, english] = ['fr', 'en'].map((side) =>
      linesOf(bench, bench.data(`hansards/train.${side}`)),
    );
    const { trainingPairs, testLines } = HANSARDS;
    const source = writeLines(bench, 'train.fr', french.slice(0, trainingPairs));
    makeModel(bench, source, writeLines(bench, 'train.en', english.slice(0, trainingPairs)));
    const input = writeLines(bench, 'test.fr', french.slice(-testLines));
    frontier(bench, 'Hansards fr-en', 'search-hansards.svg', input);
  },

  'search/reference'(bench) {
    const folder = 'reference/moses-decode';
    bench.run(bench.noisy('mt', 'import', bench.data(folder, 'moses.ini'), '-o', SYSTEM));
    const input = bench.data(folder, 'input.de');
    measureAStar(bench, input);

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
