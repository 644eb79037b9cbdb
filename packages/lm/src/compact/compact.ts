import { share } from '@noisy-channel/core';
import { makePart, type ModelPart } from '@noisy-channel/schema';
import { CompactAutomatonInfo } from '@noisy-channel/schema/lm/v1/language_model';
import { LanguageModel } from '../model/language-model.js';
import { toModel } from '../model/pack.js';
import { unpack } from '../model/unpack.js';
import { asTables } from '../tables/outline.js';
import { compactLevelPart, type TrieLevel } from './compact-level.js';

const NO_STATE = -1;

/** The same n-grams in about a quarter of the space, with each number rounded to one of 255. */
export function compactLanguageModel(model: LanguageModel): LanguageModel {
  if (model.compact) return model;
  const unigrams = childrenOf(model, Int32Array.of(model.emptyState), 1);
  const parts: Record<string, ModelPart> = {};
  for (let length = 2, { states } = unigrams; length <= model.order; length++) {
    const level = childrenOf(model, states, length);
    const backoffs = length < model.order ? level.backoffs : new Float32Array(0);
    parts[length] = compactLevelPart({ ...level, backoffs }, model.vocabulary.size);
    ({ states } = level);
  }
  const arrays = { unigrams: unigrams.logProbabilities, unigramBackoffs: unigrams.backoffs };
  const automaton = makePart(
    CompactAutomatonInfo,
    { nodes: [...model.ngramCounts] },
    arrays,
    parts,
  );
  const whole = model.toPart();
  return LanguageModel.fromPart(share({ ...whole, parts: { ...whole.parts, automaton } }));
}

/** The fast form of a compact model, whose numbers stay rounded. */
export function expandLanguageModel(model: LanguageModel): LanguageModel {
  return model.compact ? toModel(asTables(unpack(model))) : model;
}

/** The n-grams of one length, given the state of each n-gram of the length below. */
function childrenOf(
  model: LanguageModel,
  parents: Int32Array,
  length: number,
): TrieLevel & { states: Int32Array } {
  const size = model.ngramCounts[length - 1];
  const [words, states] = [new Int32Array(size), new Int32Array(size)];
  const [logProbabilities, backoffs] = [new Float32Array(size), new Float32Array(size)];
  const starts = new Int32Array(parents.length + 1);
  let count = 0;
  const add = (word: number, logProbability: number, next: number): void => {
    words[count] = word;
    logProbabilities[count] = logProbability;
    states[count++] = model.contextLength(next) === length ? next : NO_STATE;
  };
  for (let parent = 0; parent < parents.length; parent++) {
    if (parents[parent] !== NO_STATE) model.forEachNgram(parents[parent], add);
    starts[parent + 1] = count;
  }
  for (let node = 0; node < size; node++) {
    backoffs[node] = states[node] === NO_STATE ? NaN : model.backoffWeight(states[node]);
  }
  return { starts, words, logProbabilities, backoffs, states };
}
