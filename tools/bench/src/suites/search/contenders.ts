import type { Search, Translation } from '@noisy-channel/phrase';
import type { Bench } from '../../bench.js';
import type { Step } from '../../measure.js';
import { MOSES_INI, SYSTEM } from './shared-model.js';

/** One decoder at one setting. */
export interface Contender {
  series: string;
  setting: number;
  step(input: string): Step;
  /** The model score of each line, from a run of its own. */
  scores(input: string): number[];
}

export function translateCommand(bench: Bench, input: string, ...options: string[]): string[] {
  return bench.noisy('mt', 'translate', SYSTEM, input, '--threads', '1', ...options);
}

/** What the last command printed, given `--json`. */
export function answers(bench: Bench): Translation[] {
  return bench.lines().map((line) => JSON.parse(line) as Translation);
}

export function ours(bench: Bench, search: Search, beam: number): Contender {
  const flags = ['--search', search, '--beam', String(beam)];
  return {
    series: search,
    setting: beam,
    step: (input) => ({ command: translateCommand(bench, input, ...flags) }),
    scores(input) {
      bench.run(translateCommand(bench, input, ...flags, '--json'));
      return answers(bench).map(({ score }) => score);
    },
  };
}

export function moses2(bench: Bench, popLimit: number): Contender {
  const search = ['-search-algorithm', '1', '-cube-pruning-pop-limit', String(popLimit)];
  const command = ['moses2', '-f', MOSES_INI, '-threads', '1', ...search];
  return {
    series: 'moses2',
    setting: popLimit,
    step: (stdin) => ({ command, stdin }),
    scores(stdin) {
      bench.run({ command: [...command, '-n-best-list', 'nbest', '1'], stdin });
      // It lists two derivations when asked for one, the better first.
      const scores: number[] = [];
      for (const fields of bench.lines('nbest').map((line) => line.split('|||'))) {
        scores[Number(fields[0])] ??= Number(fields[3]);
      }
      return scores;
    },
  };
}
