import { kernel } from '../kernel.js';
import type { CountTable } from '../model/count-table.js';
import { SOURCE, TARGET } from '../sides.js';
import type { Inference } from './infer.js';

/**
 * How far the two directions agree on each link: a row for each source token of the shard and a
 * column for each target token, in order, without the values below `least`.
 *
 * Agreement is the product of the two posteriors (Liang et al. 2006). But where two words translate
 * one, the direction that generates the one must choose between them, and the product loses a link.
 * So a direction also lends some support to the cells on either side of its choice.
 * A lone direction agrees with itself.
 *
 * @param soft Whether to take roots, which are on the scale of one posterior.
 */
export function findAgreement(
  { model, grid }: Inference,
  soft: boolean,
  least: number,
): CountTable {
  const { generated, recipe } = model;
  const { arena } = grid;
  const offsets = arena.integers(grid.text[SOURCE].tokens.length + 1).fill(0);
  const columns = arena.integers(grid.cells.length / 2);
  const counts = arena.floats(columns.length);
  kernel.startAgreement(
    columns.byteOffset,
    counts.byteOffset,
    generated[0],
    generated[generated.length - 1],
    generated.length > 1 ? recipe.neighbourWeight : 0,
    +soft,
    least,
  );
  for (const pair of grid.pairs) {
    const { starts, lengths } = pair;
    const ends = offsets.byteOffset + 4 * (starts[SOURCE] + 1);
    kernel.agree(grid.cellAddress(pair), lengths[SOURCE], lengths[TARGET], starts[TARGET], ends);
  }
  // The tokens of pairs without cells get empty rows.
  for (let row = 1; row < offsets.length; row++) offsets[row] ||= offsets[row - 1];
  return { offsets, columns, counts };
}
