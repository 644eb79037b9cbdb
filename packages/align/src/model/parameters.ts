import { both, other, TARGET, type Both, type Side } from '../sides.js';
import { estimateCompany } from './company.js';
import { estimateAffinity, type Contexts } from './contexts.js';
import type { CountTable } from './count-table.js';
import { estimateJumps } from './jumps.js';
import { estimateLeaning } from './leaning.js';
import {
  estimateLexicalModel,
  estimateTables,
  type LevelTable,
  type LexicalModel,
} from './lexical-model.js';
import { estimateModel3, type Model3Tables } from './model3-tables.js';
import type { Recipe } from './recipes.js';
import type { Tallies } from './tallies.js';
import type { WordForms } from './word-forms.js';

/** What stays the same through training. */
export interface Setting {
  recipe: Recipe;
  /** The sides that are generated: one direction, or two that are trained to agree. */
  generated: Side[];
  forms: Both<WordForms>;
  contexts: Both<Contexts>;
  /** The model's id for each word of the text. */
  wordIds: Both<Int32Array>;
}

/** All that a model has learnt. Every probability follows from these. */
export interface Counts {
  /** A row for each source word and a column for each target word, shared by both directions. */
  links: CountTable;
  tallies: Tallies;
}

export interface Parameters extends Setting {
  lexical: LexicalModel;
  affinity: Float32Array;
  company: Both<Float32Array>;
  leaning: Both<Float32Array>;
  jumps: Both<Float32Array>;
  model3: Both<Model3Tables>;
}

/** The M-step. */
export function estimate(
  setting: Setting,
  { links, tallies }: Counts,
  tables: LevelTable[] = estimateTables(links, setting),
): Parameters {
  const { recipe, forms, contexts } = setting;
  const { sides } = tallies;
  const unlinked = both((side) => sides[side].unlinked);
  return {
    ...setting,
    lexical: estimateLexicalModel(tables, unlinked, setting),
    affinity: estimateAffinity(tallies.affinity, contexts[TARGET].size, recipe.affinity),
    company: both((side) => estimateCompany(sides[side].company, forms[side])),
    leaning: both((side) => estimateLeaning(sides[side].openings, unlinked[side], forms[side])),
    jumps: both((side) => estimateJumps(sides[side].jumps, recipe.jumpSmoothing)),
    model3: both((side) =>
      estimateModel3(sides[other(side)].fertility, sides[side].distortion, unlinked[side]),
    ),
  };
}
