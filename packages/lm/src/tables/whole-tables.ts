import { countPresent } from './outline.js';
import { isPresent, type ModelLevel, type WholeTables } from './section.js';

/** For each entry of a level of whole tables, the same words as a context of the next level. */
export function contextsOfEntries(words: Int32Array, wordCount: number): Int32Array {
  const cursors = new Int32Array(wordCount + 1);
  for (let entry = 0; entry < words.length; entry++) cursors[words[entry] + 1]++;
  for (let word = 0; word < wordCount; word++) cursors[word + 1] += cursors[word];
  const contexts = new Int32Array(words.length);
  takePlaces(cursors, words, contexts);
  return contexts;
}

/** Gives each entry the next place of its word. */
export function takePlaces(cursors: Int32Array, words: Int32Array, places: Int32Array): void {
  for (let entry = 0; entry < words.length; entry++) places[entry] = cursors[words[entry]]++;
}

/** The log10 probability of each entry of a level, backing off where the model does not have it. */
export function withBackoff(level: ModelLevel, below: Float32Array): Float32Array {
  const { starts, lower, backoffs } = level;
  const scores = level.logProbabilities.slice();
  for (let context = 0; context < backoffs.length; context++) {
    for (let entry = starts[context]; entry < starts[context + 1]; entry++) {
      if (!isPresent(scores[entry])) scores[entry] = (backoffs[context] || 0) + below[lower[entry]];
    }
  }
  return scores;
}

/** {@link withBackoff} for every n-gram length from 1. */
export function allScores({ unigrams, levels }: WholeTables): Float32Array[] {
  const scores = [unigrams];
  levels.forEach((level, depth) => scores.push(withBackoff(level, scores[depth])));
  return scores;
}

/**
 * Settles which contexts are states. A state is reached through the n-gram with its words, so
 * where that is absent it is added, with the probability that backing off gives it.
 */
export function markStates(tables: WholeTables): WholeTables {
  const { levels, unigrams } = tables;
  let scores: Float32Array[] | undefined;
  for (let depth = levels.length - 1; depth >= 0; depth--) {
    const { backoffs } = markLevel(levels[depth]);
    if (depth === 0) break;
    const { words, logProbabilities } = levels[depth - 1];
    if (countPresent(logProbabilities, 0, words.length) === words.length) continue;
    const backedOff = (scores ??= allScores(tables))[depth];
    contextsOfEntries(words, unigrams.length).forEach((context, entry) => {
      if (isPresent(backoffs[context])) logProbabilities[entry] = backedOff[entry];
    });
  }
  return tables;
}

function markLevel(level: ModelLevel): ModelLevel {
  const { starts, logProbabilities, backoffs } = level;
  for (let context = 0; context < backoffs.length; context++) {
    if (backoffs[context]) continue;
    const ngrams = countPresent(logProbabilities, starts[context], starts[context + 1]);
    backoffs[context] = ngrams > 0 ? 0 : NaN;
  }
  return level;
}
