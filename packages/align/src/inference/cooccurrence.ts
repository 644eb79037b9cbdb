import { both, SIDES, SOURCE, TARGET } from '../sides.js';
import type { Grid, PairView } from './grid.js';
import type { Inference } from './infer.js';

/**
 * Sets the cells that count as a co-occurrence. The nth occurrence of a word in a sentence meets
 * only the nth of each other word, so a pair never counts more often than its rarer word.
 */
export function markCooccurrences({ model, grid }: Inference): void {
  const [sourceRanks, targetRanks] = both((side) => {
    const { tokens } = grid.text[side];
    const seen = new Int32Array(model.forms[side].frequency.length);
    const ranks = new Int32Array(tokens.length);
    for (const { starts, lengths } of grid.pairs) {
      const end = starts[side] + lengths[side];
      for (let token = starts[side]; token < end; token++) ranks[token] = seen[tokens[token]]++;
      for (let token = starts[side]; token < end; token++) seen[tokens[token]] = 0;
    }
    return ranks;
  });
  forEachCell(grid, (source, target) => +(sourceRanks[source] === targetRanks[target]));
}

/** Turns cells of counts into Dice scores; with both directions, only the winners keep theirs. */
export function linkByDice({ model, grid, logRatios }: Inference): void {
  const [sourceCounts, targetCounts] = both((side) => {
    const frequency = model.forms[side].frequency;
    return Float64Array.from(grid.text[side].tokens, (word) => frequency[word]);
  });
  for (const nulls of grid.nulls) nulls.fill(0);
  forEachCell(
    grid,
    (source, target, count) =>
      (2 * count) / Math.max(1, sourceCounts[source] + targetCounts[target]),
  );
  for (const pair of grid.pairs) {
    const cells = grid.cells.subarray(pair.cell, pair.cell + 2 * pair.lengths[0] * pair.lengths[1]);
    const winners = compete(cells, pair);
    const scores = winners.map((cell) => cells[cell]);
    // There is no likelihood, so a pair is judged by how much Dice score its links collect.
    const total = scores.reduce((sum, score) => sum + score, 0);
    for (const side of SIDES) logRatios[side][pair.index] = total;
    if (model.generated.length === 1) continue;
    cells.fill(0);
    winners.forEach((cell, index) => cells.fill(scores[index], cell, cell + 2));
  }
}

/** Replaces both floats of each cell, given its two tokens and its old value. */
function forEachCell(
  { pairs, cells }: Grid,
  update: (source: number, target: number, value: number) => number,
): void {
  for (const { cell: first, starts, lengths } of pairs) {
    for (let row = 0, cell = first; row < lengths[SOURCE]; row++) {
      for (let column = 0; column < lengths[TARGET]; column++, cell += 2) {
        const value = update(starts[SOURCE] + row, starts[TARGET] + column, cells[cell]);
        cells[cell] = cells[cell + 1] = value;
      }
    }
  }
}

/** Small enough to settle ties and nothing else. */
const DISTANCE_PENALTY = 1e-9;

/** Competitive linking (Melamed 2000): the best cell whose words are both free, again and again. */
function compete(cells: Float32Array, { lengths: [sources, targets] }: PairView): number[] {
  const taken = new Uint8Array(targets);
  const [choices, merits] = [new Int32Array(sources), new Float64Array(sources)];
  const choose = (source: number): void => {
    merits[source] = 0;
    for (let target = 0; target < targets; target++) {
      const distance = Math.abs((source + 0.5) / sources - (target + 0.5) / targets);
      const merit = cells[2 * (source * targets + target)] * (1 - DISTANCE_PENALTY * distance);
      if (taken[target] || merit <= merits[source]) continue;
      merits[source] = merit;
      choices[source] = target;
    }
  };
  for (let source = 0; source < sources; source++) choose(source);
  const winners: number[] = [];
  while (winners.length < targets) {
    let best = 0;
    for (let source = 1; source < sources; source++)
      if (merits[source] > merits[best]) best = source;
    if (merits[best] === 0) break;
    if (taken[choices[best]]) {
      choose(best);
      continue;
    }
    taken[choices[best]] = 1;
    merits[best] = 0;
    winners.push(2 * (best * targets + choices[best]));
  }
  return winners;
}
