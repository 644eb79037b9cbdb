import type { Links } from '@noisy-channel/corpus';
import { strideOf, type Grid, type PairView } from '../inference/grid.js';
import { LinksBuilder } from './links.js';
import { other, SOURCE, TARGET, type Side } from '../sides.js';
import { BACKWARD, FORWARD, HEURISTICS, Symmetrizer } from './symmetrize.js';

export const SYMMETRIZATIONS = ['posterior', ...HEURISTICS] as const;
export type Symmetrization = (typeof SYMMETRIZATIONS)[number];

export interface LinkChoice {
  symmetrization: Symmetrization;
  threshold: number;
}

/** Turns a grid's posteriors into links. A link's confidence is the directions' geometric mean. */
export function chooseLinks(
  grid: Grid,
  generated: readonly Side[],
  { symmetrization, threshold }: LinkChoice,
): Required<Links> {
  const { cells } = grid;
  const links = new LinksBuilder();
  const first = generated[0];
  const last = generated[generated.length - 1];
  const least = threshold ** 2;
  const symmetrizer =
    symmetrization === 'posterior'
      ? undefined
      : new Symmetrizer(first === last ? 'union' : symmetrization);
  for (const pair of grid.pairs) {
    const [sources, targets] = pair.lengths;
    links.startPair(pair.index);
    if (symmetrizer) {
      symmetrizer.start(sources, targets);
      for (const side of generated) proposeBest(grid, pair, side, symmetrizer);
      symmetrizer.finish((source, target) => {
        const cell = pair.cell + 2 * (source * targets + target);
        links.add(source, target, Math.min(1, Math.sqrt(cells[cell + first] * cells[cell + last])));
      });
      continue;
    }
    for (let source = 0, cell = pair.cell; source < sources; source++) {
      for (let target = 0; target < targets; target++, cell += 2) {
        const product = cells[cell + first] * cells[cell + last];
        if (product >= least) links.add(source, target, Math.min(1, Math.sqrt(product)));
      }
    }
  }
  return links.finish(grid.pairCount);
}

/** Proposes each generated word's most probable link, unless NULL is more probable. Ties go to the diagonal. */
function proposeBest(grid: Grid, pair: PairView, side: Side, symmetrizer: Symmetrizer): void {
  const { cells } = grid;
  const given = other(side);
  const [step, choices] = [strideOf(pair, given), pair.lengths[given]];
  for (let word = 0; word < pair.lengths[side]; word++) {
    let highest = grid.nulls[side][pair.starts[side] + word];
    let best = -1;
    const diagonal = ((word + 0.5) * choices) / pair.lengths[side] - 0.5;
    let cell = pair.cell + side + word * strideOf(pair, side);
    for (let choice = 0; choice < choices; choice++, cell += step) {
      if (cells[cell] < highest) continue;
      const tied = cells[cell] === highest;
      if (tied && (best < 0 || Math.abs(choice - diagonal) >= Math.abs(best - diagonal))) continue;
      highest = cells[cell];
      best = choice;
    }
    if (best >= 0 && side === SOURCE) symmetrizer.propose(word, best, BACKWARD);
    if (best >= 0 && side === TARGET) symmetrizer.propose(best, word, FORWARD);
  }
}
