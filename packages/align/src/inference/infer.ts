import { kernel } from '../kernel.js';
import type { Parameters } from '../model/parameters.js';
import type { Stage } from '../model/recipes.js';
import type { Tallies } from '../model/tallies.js';
import { both, other, SIDES, SOURCE, TARGET, type Both } from '../sides.js';
import { linkByDice } from './cooccurrence.js';
import { Grid, MAX_SENTENCE_LENGTH, type TextShard } from './grid.js';
import { runHmm } from './hmm.js';
import { LexicalCells } from './lexical-cells.js';
import { runModel3 } from './model3.js';
import { findLookalikes, type Lookalikes } from './spelling.js';

/** The work on one shard. Its grid lasts until the thread's next inference. */
export interface Inference {
  model: Parameters;
  grid: Grid;
  words: LexicalCells;
  /** Only training gives any. They are large beside one pair. */
  tallies?: Tallies;
  /** For each generated side and pair, the log of its likelihood over its words' frequencies. */
  logRatios: Both<Float64Array>;
  lookalikes?: Lookalikes;
}

export function startInference(shard: TextShard, model: Parameters): Inference {
  const grid = new Grid(shard, model);
  const logRatios = both(() => new Float64Array(grid.pairCount));
  return {
    model,
    grid,
    words: new LexicalCells(grid, model),
    logRatios,
  };
}

/** The E-step: leaves posteriors in the grid. */
export function infer(inference: Inference, stage: Stage): Inference {
  const { model, grid, words } = inference;
  const { recipe } = model;
  words.fill();
  if (recipe.spellingLinks > 0) {
    const spellings = both((side) => model.forms[side].spellings);
    words.favour((inference.lookalikes ??= findLookalikes(grid, spellings)), recipe.spellingLinks);
  }
  if (stage === 'cooccurrence') linkByDice(inference);
  else if (stage === 'ibm3') runModel3(inference);
  else if (stage === 'hmm') runHmm(inference);
  else if (stage === 'diagonal') runPositional(inference, recipe.tension);
  else runModel1(inference);
  return inference;
}

/** Here NULL is as likely as any one word, and not a fixed share. */
function runModel1(inference: Inference): void {
  const { grid, model } = inference;
  const evenOdds = 1 / model.recipe.nullProbability - 1;
  for (const side of SIDES) {
    const nulls = grid.nulls[side];
    for (const { starts, lengths } of grid.pairs) {
      const [end, factor] = [starts[side] + lengths[side], evenOdds / lengths[other(side)]];
      for (let token = starts[side]; token < end; token++) nulls[token] *= factor;
    }
  }
  runPositional(inference, 0);
}

function runPositional({ grid, logRatios }: Inference, tension: number): void {
  const columns = grid.arena.reserve(16 * MAX_SENTENCE_LENGTH);
  const result = grid.arena.doubles(2);
  for (const pair of grid.pairs) {
    kernel.alignByPosition(
      grid.cellAddress(pair),
      pair.lengths[SOURCE],
      pair.lengths[TARGET],
      grid.nullAddress(pair, SOURCE),
      grid.nullAddress(pair, TARGET),
      tension,
      columns,
      result.byteOffset,
    );
    logRatios[SOURCE][pair.index] = result[SOURCE];
    logRatios[TARGET][pair.index] = result[TARGET];
  }
}
