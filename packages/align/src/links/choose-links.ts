import type { Links } from '@noisy-channel/corpus';
import { findAgreement } from '../inference/agreement.js';
import { strideOf, type Grid, type PairView } from '../inference/grid.js';
import type { Inference } from '../inference/infer.js';
import { LinksBuilder } from './links.js';
import { other, SOURCE, TARGET, type Side } from '../sides.js';
import { BACKWARD, FORWARD, HEURISTICS, Symmetrizer, type Heuristic } from './symmetrize.js';

export const SYMMETRIZATIONS = ['posterior', ...HEURISTICS] as const;
export type Symmetrization = (typeof SYMMETRIZATIONS)[number];

export interface LinkChoice {
  symmetrization: Symmetrization;
  threshold: number;
}

/** Turns posteriors into links. A link's confidence is the root of the directions' agreement. */
export function chooseLinks(
  inference: Inference,
  { symmetrization, threshold }: LinkChoice,
): Required<Links> {
  const { model, grid } = inference;
  const links = new LinksBuilder();
  if (model.recipe.leaning)
    for (const side of model.generated) lean(grid, side, model.leaning[side]);
  if (symmetrization === 'posterior') addConfident(inference, threshold, links);
  else addSymmetrized(inference, symmetrization, links);
  return links.finish(grid.pairCount);
}

/** Shares a leaning word's NULL posterior out as the next word's is. */
function lean({ text, pairs, cells, nulls }: Grid, side: Side, leaning: Float32Array): void {
  const [{ tokens }, unlinked] = [text[side], nulls[side]];
  for (const pair of pairs) {
    const [toNext, step] = [strideOf(pair, side), strideOf(pair, other(side))];
    for (let word = pair.lengths[side] - 2; word >= 0; word--) {
      const token = pair.starts[side] + word;
      if (leaning[tokens[token]] === 0) continue;
      let cell = pair.cell + side + word * toNext;
      for (let left = pair.lengths[other(side)]; left > 0; left--, cell += step) {
        cells[cell] += unlinked[token] * cells[cell + toNext];
      }
      unlinked[token] *= unlinked[token + 1];
    }
  }
}

function addConfident(inference: Inference, threshold: number, links: LinksBuilder): void {
  const { offsets, columns, counts } = findAgreement(inference, true, threshold);
  for (const { index, starts, lengths } of inference.grid.pairs) {
    links.startPair(index);
    for (let source = 0, row = starts[SOURCE]; source < lengths[SOURCE]; source++, row++) {
      for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
        links.add(source, columns[entry] - starts[TARGET], Math.min(1, counts[entry]));
      }
    }
  }
}

function addSymmetrized(
  { model: { generated }, grid }: Inference,
  heuristic: Heuristic,
  links: LinksBuilder,
): void {
  const { cells } = grid;
  const [first, last] = [generated[0], generated[generated.length - 1]];
  const symmetrizer = new Symmetrizer(first === last ? 'union' : heuristic);
  for (const pair of grid.pairs) {
    const targets = pair.lengths[TARGET];
    links.startPair(pair.index);
    symmetrizer.start(pair.lengths[SOURCE], targets);
    for (const side of generated) proposeBest(grid, pair, side, symmetrizer);
    symmetrizer.finish((source, target) => {
      const cell = pair.cell + 2 * (source * targets + target);
      links.add(source, target, Math.min(1, Math.sqrt(cells[cell + first] * cells[cell + last])));
    });
  }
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
