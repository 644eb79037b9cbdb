import type { Job, Reducer } from '@noisy-channel/core';
import type { ParallelShard } from '@noisy-channel/corpus';
import { stackTables, TableBuilder, type CountTable } from './count-table.js';
import { infer, type Inference } from './inference.js';
import { sum } from './lexical-model.js';
import { emptyTallies, estimate, type Counts, type Parameters } from './parameters.js';
import { both, other, SIDES, SOURCE, TARGET } from './sides.js';
import { addTallies, packTallies, type PackedTallies } from './tallies.js';

export interface Training {
  model: Parameters;
  /** How many passes are done. */
  pass: number;
  /** Partition `p` counts the links of the source words from `bounds[p]` up to `bounds[p + 1]`. */
  bounds: number[];
  /** For each pass, the log likelihood of what it started from, up to a constant. */
  logLikelihoods: number[];
  /** The result, after the last pass. */
  counts?: Counts;
}

/** Only the first partition carries more than links. */
interface Statistics {
  shard: number;
  links: CountTable;
  tallies?: PackedTallies;
  logLikelihood: number;
}

interface Total {
  links: CountTable;
  tallies?: Counts['tallies'];
  logLikelihood: number;
}

interface TrainingTypes {
  shard: ParallelShard;
  parameters: Training;
  statistics: Statistics;
  total: Total;
}

/** A cell is not counted if its posterior is below this share of the pruning limit. */
const CELL_PRUNING = 0.1;

/** EM. Two directions agree by counting the product of their posteriors (Liang et al. 2006). */
export const trainingJob: Job<TrainingTypes> = {
  name: 'align/train',

  label: ({ model: { recipe }, pass }) =>
    `Alignment pass ${pass + 1} of ${recipe.stages.length} (${recipe.stages[pass]})`,

  partitions: ({ bounds }) => bounds.length - 1,

  map(shard, { model, pass, bounds }, { index }) {
    const inference = infer(shard, model, model.recipe.stages[pass]);
    countUnlinked(inference, model);
    if (model.generated.length === 1) {
      const { cells } = inference.grid;
      for (let cell = other(model.generated[0]); cell < cells.length; cell += 2) cells[cell] = 1;
    }
    const statistics = inference.words
      .count(
        bounds,
        model.generated.length > 1 && pass < model.recipe.softPasses,
        CELL_PRUNING * model.recipe.pruning,
      )
      .map((links): Statistics => ({ shard: index, links, logLikelihood: 0 }));
    statistics[0].tallies = packTallies(inference.tallies);
    for (const side of model.generated) {
      statistics[0].logLikelihood += sum(inference.logRatios[side]);
    }
    return { statistics };
  },

  reduce(training, partition): Reducer<TrainingTypes> {
    const parts: Statistics[] = [];
    return {
      add: (part) => parts.push(part),
      finish() {
        // Summing in the order of the shards gives the same bits whichever came first.
        parts.sort((first, second) => first.shard - second.shard);
        const tallies = partition === 0 ? emptyTallies(training.model) : undefined;
        for (const part of parts) if (tallies && part.tallies) addTallies(tallies, part.tallies);
        return {
          links: mergeLinks(parts, training, partition),
          tallies,
          logLikelihood: parts.reduce((total, part) => total + part.logLikelihood, 0),
        };
      },
    };
  },

  update(training, stored) {
    const totals = stored.map((total) => total.load());
    const [{ tallies = emptyTallies(training.model), logLikelihood }] = totals;
    const counts = { links: stackTables(totals.map(({ links }) => links)), tallies };
    const pass = training.pass + 1;
    const done = pass === training.model.recipe.stages.length;
    const parameters: Training = {
      ...training,
      model: estimate(training.model, counts),
      pass,
      logLikelihoods: [...training.logLikelihoods, logLikelihood],
      counts: done ? counts : undefined,
    };
    return { parameters, done };
  },
};

function countUnlinked({ grid, tallies }: Inference, { generated }: Parameters): void {
  for (const side of SIDES.filter((side) => generated.includes(side))) {
    const [{ tokens }, nulls, { unlinked }] = [grid.text[side], grid.nulls[side], tallies[side]];
    for (let token = 0; token < tokens.length; token++) unlinked[tokens[token]] += nulls[token];
  }
}

function mergeLinks(
  parts: readonly Statistics[],
  { model: { forms, recipe }, bounds }: Training,
  partition: number,
): CountTable {
  const [first, end] = bounds.slice(partition);
  const frequency = both((side) => forms[side].frequency);
  const columnFloors = new Float32Array(frequency[TARGET]).map((count) => count * recipe.pruning);
  const builder = new TableBuilder(end - first, columnFloors.length);
  for (let word = first; word < end; word++) {
    for (const { links } of parts) builder.addRow(links, word - first);
    builder.endRow(frequency[SOURCE][word] * recipe.pruning, columnFloors);
  }
  return builder.finish();
}
