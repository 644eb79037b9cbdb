import { withRoom } from '@noisy-channel/core';
import { arrayOf, messageOf, type ModelPart } from '@noisy-channel/schema';
import { FastAutomatonInfo } from '@noisy-channel/schema/lm/v1/language_model';
import { EMPTY_STATE, type Automaton, type NgramVisitor } from './automaton.js';
import * as layout from './fast-layout.js';

// V8 folds a module's own constants into the code, but loads imported ones at every use.
const { BACKOFF, BLOCK_BITS, BLOCK_SIZE, ENTRY_SIZE, LIST, MASK, MAX_OFFSET, NEXT } = layout;
const { OFFSET_BITS, PROBABILITY, STATE_SIZE } = layout;

/** In a list this short, the first guess is a step or two from the word. */
const SHORT_LIST = 16;

/** The default form of a model: exact, and laid out for few cache misses. */
export class FastAutomaton implements Automaton {
  logProbability: number = NaN;
  nextState: number = EMPTY_STATE;
  matchedState: number = EMPTY_STATE;
  readonly firstStates: readonly number[];
  /** Gives `prefetch` an effect, without which its loads would be optimised away. */
  fetched: number = 0;
  private readonly states: Int32Array;
  private readonly stateFloats: Float32Array;
  private readonly entries: Int32Array;
  private readonly entryFloats: Float32Array;
  private readonly backoffBases: Int32Array;
  private readonly backoffOverflow: Int32Array;
  private readonly perWord: number;
  private guesses: Int32Array = new Int32Array(0);

  constructor(
    part: ModelPart,
    private readonly wordCount: number,
  ) {
    this.firstStates = messageOf(part, FastAutomatonInfo).firstStates;
    this.states = arrayOf(part, 'states', Int32Array);
    this.stateFloats = layout.floatsOf(this.states);
    this.entries = arrayOf(part, 'entries', Int32Array);
    this.entryFloats = layout.floatsOf(this.entries);
    this.backoffBases = arrayOf(part, 'backoffBases', Int32Array);
    this.backoffOverflow = arrayOf(part, 'backoffOverflow', Int32Array);
    this.perWord = 1 / wordCount;
  }

  step(state: number, word: number): void {
    const { states, stateFloats } = this;
    let backoff = 0;
    let entry = word * ENTRY_SIZE;
    for (; state > 0; state = this.backoffState(state)) {
      const at = state * STATE_SIZE;
      const head = states[at] >>> OFFSET_BITS;
      const link = states[at + LIST];
      if (link >= 0) {
        if (head === word) {
          this.logProbability = backoff + stateFloats[at + PROBABILITY];
          this.nextState = link;
          this.matchedState = state;
          return;
        }
      } else if ((states[at + MASK] & (1 << word)) !== 0) {
        const found = this.search(~link, head, word);
        if (found >= 0) {
          entry = found;
          break;
        }
      }
      backoff += stateFloats[at + BACKOFF];
    }
    this.logProbability = backoff + this.entryFloats[entry + PROBABILITY];
    this.nextState = this.entries[entry + NEXT];
    this.matchedState = state;
  }

  prefetch(from: Int32Array, words: Int32Array, count: number): void {
    const { states, entries, perWord } = this;
    const guesses = (this.guesses = withRoom(this.guesses, count));
    // The loops that load are short and have no branch, so that many loads are under way at once.
    let fetched = 0;
    for (let index = 0; index < count; index++) fetched ^= states[from[index] * STATE_SIZE];
    for (let index = 0; index < count; index++) {
      const at = from[index] * STATE_SIZE;
      const link = states[at + LIST];
      const guess = ~link + ((words[index] * perWord * (states[at] >>> OFFSET_BITS)) | 0);
      guesses[index] = (guess & (link >> 31)) * ENTRY_SIZE;
    }
    for (let index = 0; index < count; index++) fetched ^= entries[guesses[index]];
    for (let index = 0; index < count; index++) {
      const at = from[index] * STATE_SIZE;
      const length = (states[at] >>> OFFSET_BITS) & (states[at + LIST] >> 31);
      const error = ((words[index] - entries[guesses[index]]) * perWord * length) | 0;
      const next = Math.max(0, guesses[index] + error * ENTRY_SIZE);
      guesses[index] = Math.min(next, entries.length - 1);
    }
    for (let index = 0; index < count; index++) fetched ^= entries[guesses[index]];
    this.fetched = fetched & 1;
  }

  backoffWeight(state: number): number {
    return this.stateFloats[state * STATE_SIZE + BACKOFF];
  }

  backoffState(state: number): number {
    const base = this.backoffBases[state >> BLOCK_BITS];
    return base >= 0
      ? base + (this.states[state * STATE_SIZE] & MAX_OFFSET)
      : this.backoffOverflow[~base + (state & (BLOCK_SIZE - 1))];
  }

  ngramCount(state: number): number {
    if (state === EMPTY_STATE) return this.wordCount;
    const at = state * STATE_SIZE;
    return this.states[at + LIST] >= 0 ? 1 : this.states[at] >>> OFFSET_BITS;
  }

  forEachNgram(state: number, visit: NgramVisitor): void {
    const { states, entries, entryFloats } = this;
    const at = state * STATE_SIZE;
    const link = states[at + LIST];
    if (link >= 0) {
      visit(states[at] >>> OFFSET_BITS, this.stateFloats[at + PROBABILITY], link);
      return;
    }
    const end = (~link + this.ngramCount(state)) * ENTRY_SIZE;
    for (let entry = ~link * ENTRY_SIZE; entry < end; entry += ENTRY_SIZE) {
      visit(entries[entry], entryFloats[entry + PROBABILITY], entries[entry + NEXT]);
    }
  }

  /** Interpolation search: where in `entries` the word stands, or -1. */
  private search(first: number, length: number, word: number): number {
    const { entries } = this;
    const density = length * this.perWord;
    let index = (word * density) | 0;
    // Each correction takes the error down to about its square root.
    for (let doubt = length; doubt > SHORT_LIST; doubt >>= 5) {
      index += ((word - entries[(first + index) * ENTRY_SIZE]) * density) | 0;
      index = Math.max(0, Math.min(length - 1, index));
    }
    let at = (first + index) * ENTRY_SIZE;
    let found = entries[at];
    if (found < word) {
      while (found < word && ++index < length) found = entries[(at += ENTRY_SIZE)];
    } else {
      while (found > word && --index >= 0) found = entries[(at -= ENTRY_SIZE)];
    }
    return found === word ? at : -1;
  }
}
