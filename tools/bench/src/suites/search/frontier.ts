import { existsSync, writeFileSync } from 'node:fs';
import type { Bench } from '../../bench.js';
import { plot } from '../../plot.js';
import { answers, moses2, ours, translateCommand, type Contender } from './contenders.js';
import { MOSES_INI } from './shared-model.js';

const BEAMS = { 'coarse-to-fine': [40, 70, 100, 200, 400, 1000], beam: [100, 400, 1000] };
const POP_LIMITS = [100, 400, 1000];
const ROUNDS = 2;
/** A* is slow, so it gets one line in so many. */
const A_STAR_STRIDE = 10;
/** Moses prints six digits, so a smaller difference from the best score is no search error. */
const PRINTING = 1e-5;

interface Result {
  series: string;
  setting?: number;
  /** CPU time, less that for an empty input. */
  secondsPerWord: number;
  /** The mean distance below the best score that any contender found for each line. */
  loss: number;
}

function wordsIn(lines: readonly string[]): number {
  return lines.join(' ').trim().split(/\s+/).length;
}

function lossOf(scores: readonly number[], best: readonly number[]): number {
  const losses = scores.map((score, line) =>
    best[line] - score > PRINTING * Math.abs(score) ? best[line] - score : 0,
  );
  return losses.reduce((sum, loss) => sum + loss) / losses.length;
}

/** Each run's least CPU time. They take turns, so that a busy spell costs them alike. */
function quickest(bench: Bench, runs: readonly [Contender, string][]): number[] {
  const rounds = Array.from({ length: ROUNDS }, () =>
    runs.map(([contender, input]) => bench.run(contender.step(input)).cpuSeconds),
  );
  return runs.map((_, index) => Math.min(...rounds.map((times) => times[index])));
}

/** Settings of one decoder take equally long to load, so it has the least time of them all. */
function measure(bench: Bench, contenders: Contender[], input: string): [number[], number[]] {
  const empty = bench.write('empty', '');
  const times = quickest(
    bench,
    contenders.flatMap((contender): [Contender, string][] => [
      [contender, empty],
      [contender, input],
    ]),
  );
  const loads = contenders.map((contender) =>
    Math.min(
      ...contenders.flatMap((other, at) =>
        isOurs(other) === isOurs(contender) ? times[2 * at] : [],
      ),
    ),
  );
  return [loads, loads.map((load, at) => times[2 * at + 1] - load)];
}

function isOurs({ series }: { series: string }): boolean {
  return series !== 'moses2';
}

/** Also says how often A* beat every other contender, which would make `best` too low. */
function measureAStar(bench: Bench, lines: string[], best: number[], loadSeconds: number): Result {
  const sample = <T>(all: T[]): T[] => all.filter((_, line) => line % A_STAR_STRIDE === 0);
  const input = bench.writeLines('sample', sample(lines));
  const { cpuSeconds } = bench.run(translateCommand(bench, input, '--search', 'astar', '--json'));
  const all = answers(bench);
  const scores = all.map(({ score }) => score);
  const proved = all.filter(({ optimal }) => optimal).length;
  const gain = lossOf(sample(best), scores).toFixed(5);
  console.log(`A* proved ${proved} of ${all.length}, and gained ${gain} on the others' best.\n`);
  const secondsPerWord = (cpuSeconds - loadSeconds) / wordsIn(sample(lines));
  return { series: 'astar', secondsPerWord, loss: lossOf(scores, sample(best)) };
}

/** Each pop limit against our quickest setting that scores at least as well. */
function matches(results: readonly Result[]): string[][] {
  const byTime = results.toSorted((first, second) => first.secondsPerWord - second.secondsPerWord);
  return byTime
    .filter((result) => !isOurs(result))
    .map((theirs) => {
      const match = byTime.find((result) => isOurs(result) && result.loss <= theirs.loss);
      if (!match) return [String(theirs.setting), 'none', ''];
      const ratio = theirs.secondsPerWord / match.secondsPerWord;
      return [String(theirs.setting), `${match.series} ${match.setting ?? ''}`, ratio.toFixed(1)];
    });
}

function draw(title: string, results: readonly Result[]): string {
  const series = [...Object.keys(BEAMS), 'astar', 'moses2'].map((name) => ({
    name,
    points: results
      .filter((result) => result.series === name)
      .map(({ secondsPerWord, loss, setting = '' }) => ({
        x: 1e6 * secondsPerWord,
        y: loss,
        label: String(setting),
      })),
  }));
  const time = {
    title: 'CPU microseconds a word',
    ticks: [30, 100, 300, 1000, 3000, 10_000, 30_000],
    format: String,
  };
  const score = {
    title: 'Mean model score below the best',
    ticks: [0.00001, 0.0001, 0.001, 0.01, 0.1],
    format: (tick: number) => (tick === 0.00001 ? '≈ 0' : String(tick)),
  };
  return plot(title, time, score, series);
}

/** Prints model score against time for every search on the shared model, and plots it in `file`. */
export function frontier(bench: Bench, title: string, file: string, input: string): void {
  const contenders = (['coarse-to-fine', 'beam'] as const).flatMap((search) =>
    BEAMS[search].map((beam) => ours(bench, search, beam)),
  );
  if (existsSync(bench.path(MOSES_INI))) {
    contenders.push(...POP_LIMITS.map((popLimit) => moses2(bench, popLimit)));
  }
  const lines = bench.lines(input);
  const words = wordsIn(lines);
  const [loads, seconds] = measure(bench, contenders, input);
  const scores = contenders.map((contender) => contender.scores(input));
  const best = lines.map((_, line) => Math.max(...scores.map((all) => all[line])));
  const results: Result[] = contenders.map(({ series, setting }, at) => ({
    series,
    setting,
    secondsPerWord: seconds[at] / words,
    loss: lossOf(scores[at], best),
  }));
  results.push(measureAStar(bench, lines, best, loads[0]));
  bench.table(
    `${title}: ${lines.length} lines, ${words} words`,
    ['Search', 'Beam or pop limit', 'Words/s', 'Mean score below the best', 'Load, CPU s'],
    results.map(({ series, setting = '', secondsPerWord, loss }, at) => [
      series,
      String(setting),
      (1 / secondsPerWord).toFixed(0),
      loss.toFixed(5),
      (loads.at(at) ?? loads[0]).toFixed(2),
    ]),
  );
  bench.table(
    `${title}: our speed over moses2's, at an equal or better score`,
    ['Pop limit', 'Ours', 'Ratio'],
    matches(results),
  );
  writeFileSync(file, draw(title, results));
  console.log(`Wrote ${file}.\n`);
}
