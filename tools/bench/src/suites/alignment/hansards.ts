import { alignmentScore, parseLinks } from '@noisy-channel/metrics';
import type { Bench } from '../../bench.js';

export const SIZES = { '1k': 1000, '10k': 10_000, '100k': 100_000, full: Infinity };
export type Size = keyof typeof SIZES;

/** The test pairs that may be tuned on. The others are reported apart too. */
const TUNING_PAIRS = 100;

/** Writes text.fr and text.en: the test pairs, the dev pairs, and so many training pairs. */
export function writeText(bench: Bench, size: Size): void {
  const folder = size === 'full' ? 'hansards-full' : 'hansards';
  for (const side of ['fr', 'en']) {
    const judged = ['test', 'dev'].flatMap((set) =>
      bench.lines(bench.data(`hansards/${set}.${side}`)),
    );
    const training = bench.lines(bench.data(folder, `train.${side}`)).slice(0, SIZES[size]);
    bench.writeLines(`text.${side}`, judged.concat(training));
  }
}

/** The scores of a file of links for that text. */
export function qualityOf(bench: Bench, file: string = 'output'): string {
  const read = (path: string, count?: number): ReturnType<typeof parseLinks>[] =>
    bench
      .lines(path)
      .slice(0, count)
      .map((line, at) => parseLinks(line, path, at + 1));
  const gold = read(bench.data('hansards/test.gold'));
  const links = read(file, gold.length);
  const { aer, recall } = alignmentScore(gold, links);
  const untuned = alignmentScore(gold.slice(TUNING_PAIRS), links.slice(TUNING_PAIRS));
  return `AER ${aer.toFixed(2)} (${untuned.aer.toFixed(2)}), recall ${recall.toFixed(1)}`;
}
