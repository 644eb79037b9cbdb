import { Random } from '@noisy-channel/core';
import type { Bench } from '../../bench.js';

const SHARE_OF_EACH = 0.05;
const KINDS = ['shifted', 'copied', 'truncated', 'wrong language'] as const;

/** The chance that a good pair outscores a bad one. */
function areaUnderCurve(good: readonly number[], bad: readonly number[]): number {
  let wins = 0;
  for (const worse of bad) for (const better of good) wins += (1 + Math.sign(better - worse)) / 2;
  return wins / (good.length * bad.length);
}

/** Spoils some pairs of Multi30k, trains on them all, and sees how well the scores tell which. */
export function noise(bench: Bench): void {
  const [german, english, french] = ['de', 'en', 'fr'].map((side) =>
    bench.lines(bench.data(`multi30k/train.${side}`)),
  );
  const random = new Random(1);
  const kinds = english.map(() => KINDS.at(Math.floor(random.next() / SHARE_OF_EACH)));
  const spoilt = english.map((line, at) => {
    const words = line.split(' ');
    const forms = {
      shifted: english[(at + 1) % english.length],
      copied: german[at],
      truncated: words.slice(0, words.length >> 1).join(' '),
      'wrong language': french[at],
      good: line,
    };
    return forms[kinds[at] ?? 'good'];
  });
  const text = [bench.data('multi30k/train.de'), bench.writeLines('spoilt', spoilt)];
  bench.run(
    bench.noisy('align', 'train', ...text, '-o', 'model'),
    bench.noisy('align', 'score', 'model', ...text),
  );
  const scores = bench.lines().map(Number);
  const scoresOf = (kind?: string): number[] => scores.filter((_, at) => kinds[at] === kind);
  const areas = KINDS.map((kind) => areaUnderCurve(scoresOf(), scoresOf(kind)).toFixed(3));
  bench.table('AUC of the pair score against good pairs', [...KINDS], [areas]);
}
