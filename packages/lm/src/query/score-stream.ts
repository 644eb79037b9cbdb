import type { LanguageModel } from '../model/language-model.js';

/** About as many cache misses as a core can have under way. */
const LANES = 32;

/**
 * The log10 probability of each word of a stream of sentences, and 0 for each `<s>`. A word's state
 * waits for the word before it, so the stream is scored at several places in turn.
 */
export function scoreStream(model: LanguageModel, stream: Int32Array): Float64Array {
  const { beginOfSentence, beginState } = model;
  const scores = new Float64Array(stream.length);
  const span = Math.ceil(stream.length / LANES);
  const states = new Int32Array(LANES).map((_, lane) => stateAt(model, stream, lane * span));
  const words = new Int32Array(LANES);
  for (let step = 0; step < span; step++) {
    let lanes = 0;
    for (let at = step; at < stream.length; at += span) words[lanes++] = stream[at];
    model.prefetch(states, words, lanes);
    for (let lane = 0; lane < lanes; lane++) {
      if (words[lane] === beginOfSentence) {
        states[lane] = beginState;
      } else {
        scores[lane * span + step] = model.score(states[lane], words[lane]);
        states[lane] = model.nextState;
      }
    }
  }
  return scores;
}

/** The state before the word at `place`. */
export function stateAt(model: LanguageModel, stream: Int32Array, place: number): number {
  let state = model.emptyState;
  for (let at = Math.max(0, place - model.order); at < Math.min(place, stream.length); at++) {
    model.score(stream[at] === model.beginOfSentence ? model.emptyState : state, stream[at]);
    state = model.nextState;
  }
  return state;
}
