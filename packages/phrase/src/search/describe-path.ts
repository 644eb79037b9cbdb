import { NO_TABLE } from './option-pool.js';
import { BEGINNING, dot, type OptionTable } from './option-table.js';
import { ORIENTATIONS } from './reordering.js';
import type { Translation } from './translation.js';

/** The translation that a sequence of options makes, scored afresh from the system's features. */
export function describePath(options: OptionTable, path: readonly number[]): Translation {
  const { system } = options;
  const featureVector = new Float64Array(system.weights.length);
  const translation: Translation = {
    words: [],
    score: 0,
    features: {},
    featureVector,
    alignment: [],
    phrases: [],
    optimal: false,
  };
  let previous = BEGINNING;
  for (const option of path) {
    addPhrase(options, option, translation);
    addOwnFeatures(options, option, featureVector);
    addReordering(options, previous, option, featureVector);
    previous = option;
  }
  featureVector[system.offsets.wordPenalty] -= translation.words.length;
  featureVector[system.offsets.phrasePenalty] += path.length;
  system.languageModels.forEach(({ offset }, index) => {
    featureVector[offset] = Math.LN10 * languageModelScore(options, index, path);
  });
  translation.score = dot(system.weights, featureVector);
  for (const { name, offset, size } of system.features) {
    const values: number[] = (translation.features[name] = []);
    for (let at = offset; at < offset + size; at++) values.push(featureVector[at]);
  }
  return translation;
}

function addPhrase(options: OptionTable, option: number, translation: Translation): void {
  const { words, phrases, alignment } = translation;
  const span = options.spans.values[option];
  const table = options.tableOf(option);
  const entry = options.entryOf(option);
  const sourceStart = options.starts.values[span];
  const targetStart = words.length;
  for (const word of options.textOf(option)) words.push(word);
  phrases.push({
    sourceStart,
    sourceEnd: options.ends.values[span],
    targetStart,
    targetEnd: words.length,
    table,
    entry: table === NO_TABLE ? -1 : entry,
  });
  const links =
    table === NO_TABLE
      ? options.loose[entry].links
      : options.system.tables[table].table.linksOf(entry);
  const first = alignment.length;
  for (let at = 0; at < links.length; at += 2) {
    const link: [number, number] = [sourceStart + links[at], targetStart + links[at + 1]];
    // Within a phrase, Moses lists links by their source words.
    let place = alignment.length;
    for (; place > first && alignment[place - 1][0] > link[0]; place--) {
      alignment[place] = alignment[place - 1];
    }
    alignment[place] = link;
  }
}

function addOwnFeatures(options: OptionTable, option: number, features: Float64Array): void {
  const index = options.tableOf(option);
  const entry = options.entryOf(option);
  if (index === NO_TABLE) {
    options.loose[entry].features.forEach((value, at) => (features[at] += value));
    return;
  }
  const { table, offset } = options.system.tables[index];
  for (let column = 0; column < table.scoreColumns; column++) {
    features[offset + column] += table.score(entry, column);
  }
}

function addReordering(
  options: OptionTable,
  previous: number,
  option: number,
  features: Float64Array,
): void {
  const { distortion, reordering } = options.system.offsets;
  const before = options.spans.values[previous];
  const span = options.spans.values[option];
  features[distortion] -= options.jump(before, span);
  if (reordering < 0) return;
  const backward = options.orientation(before, span);
  const forward = ORIENTATIONS + backward;
  features[reordering + backward] += reorderingScore(options, option, backward);
  features[reordering + forward] += reorderingScore(options, previous, forward);
}

function reorderingScore(options: OptionTable, option: number, column: number): number {
  const index = options.tableOf(option);
  if (index === NO_TABLE) return 0;
  return options.system.tables[index].table.reorderingScore(options.entryOf(option), column);
}

function languageModelScore(options: OptionTable, index: number, path: readonly number[]): number {
  const phrases = options.pool.phrases[index];
  const { model } = phrases;
  let state = model.beginState;
  let score = 0;
  for (const option of path) {
    score += phrases.score(state, options.records.values[option]);
    state = phrases.nextState;
  }
  return score + model.score(state, model.endOfSentence);
}
