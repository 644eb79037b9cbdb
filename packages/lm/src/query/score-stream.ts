import type { LanguageModel } from '../model/language-model.js';

/** Enough that even the few words that back off furthest have company. */
const MOST_LANES = 128;
/** Starting a lane costs a few scores. */
const LEAST_SPAN = 64;

/**
 * The log10 probability of each word of a stream of sentences. A word's state waits for the word
 * before it, so the stream is scored at many places at once.
 */
export function scoreStream(model: LanguageModel, stream: Int32Array): Float64Array {
  const { beginOfSentence, emptyState } = model;
  const scores = new Float64Array(stream.length);
  const span = Math.max(LEAST_SPAN, Math.ceil(stream.length / MOST_LANES));
  const states = new Int32Array(MOST_LANES).map((_, lane) => stateAt(model, stream, lane * span));
  const words = new Int32Array(MOST_LANES);
  const laneScores = new Float64Array(MOST_LANES);
  for (let step = 0; step < span; step++) {
    let lanes = 0;
    for (let at = step; at < stream.length; at += span, lanes++) {
      if ((words[lanes] = stream[at]) === beginOfSentence) states[lanes] = emptyState;
    }
    model.scoreAll(states, words, lanes, laneScores);
    for (let lane = 0; lane < lanes; lane++) scores[lane * span + step] = laneScores[lane];
  }
  return scores;
}

/** The state before the word at `place`. */
function stateAt(model: LanguageModel, stream: Int32Array, place: number): number {
  let state = model.emptyState;
  for (let at = Math.max(0, place - model.order); at < Math.min(place, stream.length); at++) {
    model.score(stream[at] === model.beginOfSentence ? model.emptyState : state, stream[at]);
    state = model.nextState;
  }
  return state;
}
