import { NoisyError } from '@noisy-channel/core';
import { Vocabulary } from '@noisy-channel/corpus';
import {
  arrayOf,
  makePart,
  messageOf,
  partOf,
  readModel,
  writeModel,
  type ModelPart,
} from '@noisy-channel/schema';
import * as stored from '@noisy-channel/schema/align/v1/aligner';
import type { Contexts } from './model/contexts.js';
import type { Counts } from './model/parameters.js';
import { MODEL_NAMES, type ModelName, type Recipe } from './model/recipes.js';
import { SIDE_TALLIES, type Tallies } from './model/tallies.js';
import { both, SIDE_NAMES, SOURCE, TARGET, type Both, type Side } from './sides.js';

export const ALIGNER_KIND = 'aligner';

export const DIRECTIONS = ['both', 'forward', 'backward'] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** Forward, the source generates the target, so each target word has at most one link. */
export const GENERATED: Record<Direction, Side[]> = {
  both: [SOURCE, TARGET],
  forward: [TARGET],
  backward: [SOURCE],
};

export interface Language {
  vocabulary: Vocabulary;
  frequency: Float64Array;
  contexts: Contexts;
}

/** A trained word aligner. Nothing changes one: adapting it makes another. */
export interface Aligner {
  model: ModelName;
  recipe: Recipe;
  generated: Side[];
  languages: Both<Language>;
  counts: Counts;
  /** The hashes of the text that it was last trained on. */
  inputs: Record<string, string>;
}

export async function saveAligner(path: string, aligner: Aligner): Promise<void> {
  const { model, generated, recipe, languages, counts, inputs } = aligner;
  const [source, target] = both((side) =>
    languagePart(languages[side], counts.tallies.sides[side]),
  );
  const arrays = { ...counts.links, affinity: counts.tallies.affinity };
  const root = makePart(stored.Aligner, { model, generated, recipe }, arrays, { source, target });
  const direction =
    DIRECTIONS.find((name) => GENERATED[name].join() === generated.join()) ?? 'both';
  await writeModel(path, { kind: ALIGNER_KIND, options: { model, direction }, inputs, root });
}

export function loadAligner(path: string): Aligner {
  const { root, inputs } = readModel(path, ALIGNER_KIND);
  return alignerFromPart(root, inputs);
}

export function alignerFromPart(root: ModelPart, inputs: Aligner['inputs'] = {}): Aligner {
  const { model, generated, recipe } = messageOf(root, stored.Aligner);
  const known = MODEL_NAMES.find((name) => name === model);
  if (!known || !recipe) {
    throw new NoisyError('bad-model', `the aligner's model, "${model}", needs a later release.`);
  }
  const parts = both((side) => partOf(root, SIDE_NAMES[side]));
  const sides = both((side) => {
    const arrays = SIDE_TALLIES.map((name) => [name, arrayOf(parts[side], name, Float32Array)]);
    return Object.fromEntries(arrays) as Tallies['sides'][Side];
  });
  const links = {
    offsets: arrayOf(root, 'offsets', Int32Array),
    columns: arrayOf(root, 'columns', Int32Array),
    counts: arrayOf(root, 'counts', Float32Array),
  };
  return {
    model: known,
    recipe: recipe as Recipe,
    generated: generated as Side[],
    languages: both((side) => languageOf(parts[side])),
    counts: { links, tallies: { sides, affinity: arrayOf(root, 'affinity', Float32Array) } },
    inputs,
  };
}

function languagePart(language: Language, tallies: Tallies['sides'][Side]): ModelPart {
  const { size, groupOf, unseen, tags, parsed } = language.contexts;
  return makePart(
    stored.Language,
    { contexts: size, unseenContext: unseen, tags, parsed },
    { frequency: language.frequency, contexts: groupOf, ...tallies },
    { vocabulary: language.vocabulary.toPart() },
  );
}

function languageOf(part: ModelPart): Language {
  const { contexts: size, unseenContext: unseen, tags, parsed } = messageOf(part, stored.Language);
  return {
    vocabulary: Vocabulary.fromPart(partOf(part, 'vocabulary')),
    frequency: arrayOf(part, 'frequency', Float64Array),
    contexts: { size, groupOf: arrayOf(part, 'contexts', Int32Array), unseen, tags, parsed },
  };
}
