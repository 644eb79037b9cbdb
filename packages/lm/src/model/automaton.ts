/** The state that remembers nothing, in every kind of automaton. */
export const EMPTY_STATE = 0;

export const MAX_ORDER = 64;

export type NgramVisitor = (word: number, logProbability: number, nextState: number) => void;

/**
 * The n-grams of a model as states and arcs. `step` leaves its results in fields, because a double
 * that is returned from a call which V8 has not inlined gets allocated.
 */
export interface Automaton {
  logProbability: number;
  nextState: number;
  /** The state in which the last step found its word. */
  matchedState: number;
  /** The first state of each context length, and then the number of states. */
  readonly firstStates: readonly number[];

  step(state: number, word: number): void;
  /** The first `count` of these independent steps. Each state is replaced by the next one. */
  stepAll(states: Int32Array, words: Int32Array, count: number, scores: Float64Array): void;
  prefetch?(states: Int32Array, words: Int32Array, count: number): void;
  backoffWeight(state: number): number;
  backoffState(state: number): number;
  ngramCount(state: number): number;
  forEachNgram(state: number, visit: NgramVisitor): void;
}

export function contextLength(firstStates: readonly number[], state: number): number {
  let length = 0;
  while (state >= firstStates[length + 1]) length++;
  return length;
}
