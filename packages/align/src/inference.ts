import type { ParallelShard } from '@noisy-channel/corpus';
import { Grid, MAX_SENTENCE_LENGTH, strideOf } from './grid.js';
import { kernel } from './kernel.js';
import { LexicalCells } from './lexical-cells.js';
import { emptyTallies, type Parameters, type Tallies } from './parameters.js';
import type { Stage } from './recipes.js';
import { both, other, SOURCE, TARGET, type Both, type Side } from './sides.js';

/** A shard's posteriors. They last until the thread's next inference. */
export interface Inference {
  grid: Grid;
  words: LexicalCells;
  tallies: Both<Tallies>;
  /** For each generated side and pair, the log of its likelihood over its words' frequencies. */
  logRatios: Both<Float64Array>;
}

/** The E-step. */
export function infer(shard: ParallelShard, parameters: Parameters, stage: Stage): Inference {
  const grid = new Grid(shard);
  const words = new LexicalCells(grid, parameters.forms, parameters.lexical);
  words.fill();
  const logRatios = both(() => new Float64Array(grid.pairCount));
  const inference = { grid, words, tallies: emptyTallies(parameters), logRatios };
  if (stage === 'hmm') for (const side of parameters.generated) runHmm(inference, parameters, side);
  else runPositional(inference, stage === 'diagonal' ? parameters.recipe.tension : 0);
  return inference;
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

function runHmm({ grid, tallies, logRatios }: Inference, parameters: Parameters, side: Side): void {
  const { arena, pairs } = grid;
  const given = other(side);
  const { tokens } = grid.text[given];
  const { groupOf } = parameters.forms[given].jumpContexts;
  const contexts = arena.integers(tokens.length);
  for (let token = 0; token < tokens.length; token++) contexts[token] = groupOf[tokens[token]];
  const weights = arena.floats(parameters.jumps[side].length);
  weights.set(parameters.jumps[side]);
  const counts = arena.floats(tallies[side].jumps.length).fill(0);
  const scratch = arena.reserve(
    pairs.reduce(
      (most, { lengths }) => Math.max(most, kernel.hmmScratchBytes(lengths[given], lengths[side])),
      0,
    ),
  );
  for (const pair of pairs) {
    logRatios[side][pair.index] = kernel.forwardBackward(
      grid.cellAddress(pair) + 4 * side,
      pair.lengths[given],
      pair.lengths[side],
      4 * strideOf(pair, given),
      4 * strideOf(pair, side),
      grid.nullAddress(pair, side),
      contexts.byteOffset + 4 * pair.starts[given],
      weights.byteOffset,
      counts.byteOffset,
      scratch,
    );
  }
  tallies[side].jumps.set(counts);
}
