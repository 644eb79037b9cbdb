import type { Job, Reducer } from '@noisy-channel/core';
import { findAgreement } from '../inference/agreement.js';
import { markCooccurrences } from '../inference/cooccurrence.js';
import type { TextShard } from '../inference/grid.js';
import { infer, startInference, type Inference } from '../inference/infer.js';
import type { Lookalikes } from '../inference/spelling.js';
import { countCompany } from '../model/company.js';
import { countAffinity } from '../model/contexts.js';
import { stackTables, TableBuilder, type CountTable } from '../model/count-table.js';
import { countOpenings } from '../model/leaning.js';
import { estimate, type Counts, type Parameters } from '../model/parameters.js';
import type { Stage } from '../model/recipes.js';
import { sum } from '../model/sum.js';
import {
  addTallies,
  emptyTallies,
  packTallies,
  type PackedTallies,
  type Tallies,
} from '../model/tallies.js';
import { SIDES, SOURCE, TARGET } from '../sides.js';

export interface Training {
  model: Parameters;
  /** Counts from earlier text or a dictionary, which every pass adds to its own. */
  prior: Counts;
  /** One for each pass. */
  stages: Stage[];
  softPasses: number;
  /** Partition `p` counts the links of the source words from `bounds[p]` up to `bounds[p + 1]`. */
  bounds: number[];
  /** For each pass that is done, the log likelihood of what it started from, up to a constant. */
  logLikelihoods: number[];
  /** The result, after the last pass. */
  counts?: Counts;
}

/** Only the first partition carries more than links. */
interface Part<T> {
  links: CountTable;
  tallies?: T;
  logLikelihood: number;
}

type Statistics = Part<PackedTallies> & { shard: number };

interface TrainingTypes {
  shard: TextShard;
  parameters: Training;
  statistics: Statistics;
  total: Part<Tallies>;
  cache: Lookalikes;
}

/** A cell is not counted if its posterior is below this share of the pruning limit. */
const CELL_PRUNING = 0.5;

/** EM, in which both directions count the links that they agree on. */
export const trainingJob: Job<TrainingTypes> = {
  name: 'align/train',

  label: ({ stages, logLikelihoods: { length: pass } }) =>
    `Alignment pass ${pass + 1} of ${stages.length} (${stages[pass]})`,

  partitions: ({ bounds }) => bounds.length - 1,

  map(shard, { model, stages, softPasses, bounds, logLikelihoods }, { index, cache }) {
    const pass = logLikelihoods.length;
    const tallies = emptyTallies(model);
    const inference: Inference = { ...startInference(shard, model), tallies, lookalikes: cache };
    if (stages[pass] === 'cooccurrence') markCooccurrences(inference);
    else countUnlinked(infer(inference, stages[pass]), tallies);
    const { grid, words, logRatios } = inference;
    if (pass === stages.length - 1) countSurroundings(inference, tallies);
    const soft = model.generated.length === 1 || pass < softPasses;
    const agreed = findAgreement(inference, soft, CELL_PRUNING * model.recipe.pruning);
    countAffinity(agreed, grid.contexts, model.contexts, tallies.affinity);
    const statistics = words
      .count(agreed, bounds)
      .map((links): Statistics => ({ shard: index, links, logLikelihood: 0 }));
    statistics[0].tallies = packTallies(tallies);
    for (const side of model.generated) statistics[0].logLikelihood += sum(logRatios[side]);
    return { statistics, cache: cache ? undefined : inference.lookalikes };
  },

  reduce(training, partition): Reducer<TrainingTypes> {
    const parts: Statistics[] = [];
    return {
      add: (part) => parts.push(part),
      finish() {
        // Summing in the order of the shards gives the same bits whichever came first.
        parts.sort((first, second) => first.shard - second.shard);
        const links = mergeLinks(parts, training, partition);
        if (partition > 0) return { links, logLikelihood: 0 };
        const tallies = [training.prior.tallies]
          .map(packTallies)
          .concat(parts.map((part) => part.tallies ?? []))
          .reduce(addTallies, emptyTallies(training.model));
        const logLikelihood = parts.reduce((total, part) => total + part.logLikelihood, 0);
        return { links, tallies, logLikelihood };
      },
    };
  },

  update(training, stored) {
    const totals = stored.map((total) => total.load());
    const [{ tallies = training.prior.tallies, logLikelihood }] = totals;
    const counts = { links: stackTables(totals.map(({ links }) => links)), tallies };
    const logLikelihoods = [...training.logLikelihoods, logLikelihood];
    const done = logLikelihoods.length === training.stages.length;
    const model = estimate(training.model, counts);
    return {
      parameters: { ...training, model, logLikelihoods, counts: done ? counts : undefined },
      done,
    };
  },
};

function countUnlinked({ model: { generated }, grid }: Inference, tallies: Tallies): void {
  for (const side of generated) {
    const [{ tokens }, nulls] = [grid.text[side], grid.nulls[side]];
    const { unlinked } = tallies.sides[side];
    for (let token = 0; token < tokens.length; token++) unlinked[tokens[token]] += nulls[token];
  }
}

/** These follow from the text alone and training does not use them, so one pass counts them. */
function countSurroundings(
  { model: { forms, recipe }, grid: { text } }: Inference,
  tallies: Tallies,
): void {
  for (const side of SIDES) {
    countCompany(text[side], forms[side], tallies.sides[side].company);
    if (recipe.leaning) countOpenings(text[side], forms[side], tallies.sides[side].openings);
  }
}

function mergeLinks(
  parts: readonly Statistics[],
  { model, prior, bounds }: Training,
  partition: number,
): CountTable {
  const [first, end] = bounds.slice(partition);
  const { pruning } = model.recipe;
  const sourceFrequency = model.forms[SOURCE].frequency;
  const columnFloors = new Float32Array(model.forms[TARGET].frequency).map(
    (count) => count * pruning,
  );
  const builder = new TableBuilder(end - first, columnFloors.length);
  for (let word = first; word < end; word++) {
    builder.addRow(prior.links, word);
    for (const { links } of parts) builder.addRow(links, word - first);
    builder.endRow(sourceFrequency[word] * pruning, columnFloors);
  }
  return builder.take();
}
