import { emptyTable, type CountTable } from './count-table.js';
import { estimateJumps, JUMPS } from './jumps.js';
import { estimateLexicalModel, type LexicalModel } from './lexical-model.js';
import type { Recipe } from './recipes.js';
import { both, SOURCE, type Both, type Side } from './sides.js';
import type { WordForms } from './word-forms.js';

/** What stays the same through training. */
export interface Setting {
  recipe: Recipe;
  /** The sides that are generated: one direction, or two that are trained to agree. */
  generated: Side[];
  forms: Both<WordForms>;
}

/** The dense counts of the direction that generates one side. */
export type Tallies = Record<'unlinked' | 'jumps', Float32Array>;

/** All that a model has learnt. Every probability follows from these. */
export interface Counts {
  /** A row for each source word and a column for each target word, shared by both directions. */
  links: CountTable;
  tallies: Both<Tallies>;
}

export interface Parameters extends Setting {
  lexical: LexicalModel;
  jumps: Both<Float32Array>;
}

export function emptyTallies({ forms }: Setting): Both<Tallies> {
  return both((side) => ({
    unlinked: new Float32Array(forms[side].frequency.length),
    jumps: new Float32Array(2 * JUMPS * forms[1 - side].jumpContexts.size),
  }));
}

export function emptyCounts(setting: Setting): Counts {
  return {
    links: emptyTable(setting.forms[SOURCE].frequency.length),
    tallies: emptyTallies(setting),
  };
}

/** The M-step. */
export function estimate(setting: Setting, { links, tallies }: Counts): Parameters {
  const { recipe, generated, forms } = setting;
  const unlinked = both((side) => tallies[side].unlinked);
  return {
    recipe,
    generated,
    forms,
    lexical: estimateLexicalModel(links, unlinked, forms, recipe),
    jumps: both((side) => estimateJumps(tallies[side].jumps, recipe.jumpSmoothing)),
  };
}
